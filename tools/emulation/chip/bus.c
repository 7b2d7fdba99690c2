/* Finds the peripheral for each address that is not memory.
 *
 * The registers that are used thousands of times in a press are here: the spinlocks, the divider,
 * and those that send bytes to the display. Any that C lacks are rp2040py's, through core.py.
 */

#include "chip.h"

#define SIO 0xD0000000u
#define SYSTEM 0xE000E000u
#define TIMER 0x40054000u
#define I2C0 0x40044000u
#define PERIPHERAL_BYTES 0x4000u

enum { CORE_NUMBER = 0x00, LOCKS = 0x5C, FIRST_LOCK = 0x100, LAST_LOCK = 0x17C };
enum { UDIVIDEND = 0x60, UDIVISOR = 0x64, SDIVIDEND = 0x68, SDIVISOR = 0x6C };
enum { QUOTIENT = 0x70, REMAINDER = 0x74, DIVIDER_STATUS = 0x78 };

enum { TARGET = 0x04, DATA = 0x10, RAW_STATUS = 0x34 };
enum { CLEAR_ABORT = 0x54, CLEAR_STOP = 0x60, ABORT_SOURCE = 0x80 };
enum { DATA_READ = 1 << 8, DATA_STOP = 1 << 9 };
enum { STATUS_EMPTY = 1 << 4, STATUS_ABORTED = 1 << 6, STATUS_STOPPED = 1 << 9 };

static void divide(Sio *sio, bool is_signed) {
    int64_t dividend = is_signed ? (int64_t)(int32_t)sio->dividend : (int64_t)sio->dividend;
    int64_t divisor = is_signed ? (int64_t)(int32_t)sio->divisor : (int64_t)sio->divisor;
    sio->quotient = divisor ? dividend / divisor : dividend < 0 ? 1 : -1;
    sio->remainder = divisor ? dividend % divisor : dividend;
}

static uint32_t lock_bit(uint32_t offset) { return 1u << (offset - FIRST_LOCK) / 4; }

/* This and the next three say whether the register is one of theirs. */
static bool read_sio(Sio *sio, uint32_t offset, uint32_t *value) {
    switch (offset) {
    case CORE_NUMBER: *value = 0; break;
    case LOCKS: *value = sio->locks; break;
    case UDIVIDEND:
    case SDIVIDEND: *value = sio->dividend; break;
    case UDIVISOR:
    case SDIVISOR: *value = sio->divisor; break;
    case QUOTIENT: *value = sio->quotient; sio->dirty = false; break;
    case REMAINDER: *value = sio->remainder; break;
    case DIVIDER_STATUS: *value = 1 | sio->dirty << 1; break;
    case FIRST_LOCK ... LAST_LOCK:
        *value = lock_bit(offset) & ~sio->locks;
        sio->locks |= lock_bit(offset);
        break;
    default: return false;
    }
    return true;
}

static bool write_sio(Sio *sio, uint32_t offset, uint32_t value) {
    switch (offset) {
    case UDIVIDEND:
    case SDIVIDEND: sio->dividend = value; divide(sio, offset == SDIVIDEND); break;
    case UDIVISOR:
    case SDIVISOR: sio->divisor = value; divide(sio, offset == SDIVISOR); break;
    case QUOTIENT: sio->quotient = value; break;
    case REMAINDER: sio->remainder = value; break;
    case FIRST_LOCK ... LAST_LOCK: sio->locks &= ~lock_bit(offset); return true;
    default: return false;
    }
    sio->dirty = true;
    return true;
}

static bool read_i2c(I2c *i2c, uint32_t offset, uint32_t *value) {
    switch (offset) {
    case RAW_STATUS:
        *value = STATUS_EMPTY | i2c->refused * STATUS_ABORTED | i2c->stopped * STATUS_STOPPED;
        break;
    case ABORT_SOURCE: *value = i2c->refused; break; /* Bit 0: nobody has that address. */
    case CLEAR_ABORT: *value = i2c->refused = false; break;
    case CLEAR_STOP: *value = i2c->stopped = false; break;
    default: return false;
    }
    return true;
}

/* The display is alone on its bus, and cannot be read. The processor waits for each byte. */
static bool write_i2c(Chip *chip, uint32_t offset, uint32_t value) {
    I2c *i2c = &chip->i2c;
    if (offset == TARGET) i2c->target = value;
    if (offset != DATA) return false;
    if (i2c->target != chip->display_address || value & DATA_READ) {
        i2c->refused = i2c->stopped = true;
    } else if (i2c->length == LONGEST_I2C_MESSAGE) {
        halt(chip, "too long a message on I2C");
    } else {
        chip->now += I2C_BYTE_NS * (i2c->length ? 1 : 2); /* The first comes after the address. */
        i2c->message[i2c->length++] = value;
        if (value & DATA_STOP) {
            chip->write_display(i2c->message, i2c->length);
            i2c->length = 0;
            i2c->stopped = true;
            look_again(chip);
        }
    }
    return true;
}

static uint32_t display_offset(const Chip *chip, uint32_t address) {
    return address - (I2C0 + PERIPHERAL_BYTES * chip->display_bus);
}

uint32_t read_register(Chip *chip, uint32_t address, uint32_t size) {
    uint32_t value;
    if (address % size) {
        halt(chip, "an unaligned load");
        return 0;
    }
    if (read_sio(&chip->sio, address - SIO, &value)) return value & UINT32_MAX >> (32 - 8 * size);
    if (size == 4) {
        if (address - TIMER < PERIPHERAL_BYTES) return read_timer(chip, address - TIMER);
        if (address - SYSTEM < 0x1000) return read_system(chip, address - SYSTEM);
        if (read_i2c(&chip->i2c, display_offset(chip, address), &value)) return value;
    }
    look_again(chip);
    return chip->read_outside(address, size);
}

void write_register(Chip *chip, uint32_t address, uint32_t size, uint32_t value) {
    if (address % size) {
        halt(chip, "an unaligned store");
    } else if (size == 4 && address - TIMER < PERIPHERAL_BYTES) {
        write_timer(chip, address - TIMER, value);
    } else if (size == 4 && address - SYSTEM < 0x1000) {
        write_system(chip, address - SYSTEM, value);
    } else if (!write_sio(&chip->sio, address - SIO, value) &&
               !write_i2c(chip, display_offset(chip, address), value)) {
        look_again(chip);
        chip->write_outside(address, size, value);
    }
}
