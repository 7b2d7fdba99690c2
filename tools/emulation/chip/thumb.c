/* Carries out a Cortex-M0+'s instructions (ARMv6-M), and counts their cycles.
 *
 * Each function for a group of instructions returns the cycles. Meanwhile r[PC] is the
 * instruction's address plus 4, as programs read it, and `*next` is that of the one to follow.
 */

#include "memory.h"

#ifndef TRACE /* A profiler can define this, to be told of each instruction once it has run. */
#define TRACE(chip, address, next, cycles)
#endif

enum { LEFT, RIGHT, ARITHMETIC, ROTATE };
enum { APSR = 0, XPSR = 3, IPSR = 5, MSP = 8, PRIMASK = 16, CONTROL = 20 };

/* The low registers that an instruction names, by where their numbers are in it. */
#define R0 chip->r[op & 7]
#define R3 chip->r[op >> 3 & 7]
#define R6 chip->r[op >> 6 & 7]
#define R8 chip->r[op >> 8 & 7]
#define IMM5 (op >> 6 & 31)
#define IMM8 (op & 255)

static uint32_t unknown(Chip *chip) {
    halt(chip, "an instruction that is undefined or not emulated");
    return 1;
}

INLINE uint32_t sign_extend(uint32_t value, int bits) {
    return (int32_t)(value << (32 - bits)) >> (32 - bits);
}

INLINE uint32_t set_nz(Chip *chip, uint32_t result) {
    chip->n = result >> 31;
    chip->z = result == 0;
    return result;
}

INLINE uint32_t add(Chip *chip, uint32_t a, uint32_t b, uint32_t carry) {
    uint64_t sum = (uint64_t)a + b + carry;
    uint32_t result = sum;
    chip->c = sum >> 32;
    chip->v = ((a ^ result) & (b ^ result)) >> 31;
    return set_nz(chip, result);
}

INLINE uint32_t subtract(Chip *chip, uint32_t a, uint32_t b) { return add(chip, a, ~b, 1); }

/* The carry is the last bit out, so each shift is done with room for that bit. */
INLINE uint32_t shift(Chip *chip, int kind, uint32_t value, uint32_t count) {
    if (count == 0) return set_nz(chip, value);
    if (kind == ROTATE) {
        value = value >> (count & 31) | value << (-count & 31);
        chip->c = value >> 31;
        return set_nz(chip, value);
    }
    if (count > 33) count = 33;
    if (kind == LEFT) {
        uint64_t wide = (uint64_t)value << count;
        chip->c = wide >> 32 & 1;
        return set_nz(chip, wide);
    }
    int64_t wide = (kind == ARITHMETIC ? (int64_t)(int32_t)value : (int64_t)value) >> (count - 1);
    chip->c = wide & 1;
    return set_nz(chip, wide >> 1);
}

INLINE uint32_t load_into(Chip *chip, uint32_t *target, uint32_t address, uint32_t size) {
    *target = load(chip, address, size);
    return access_cycles(address, false);
}

INLINE uint32_t load_signed(Chip *chip, uint32_t *target, uint32_t address, uint32_t size) {
    *target = sign_extend(load(chip, address, size), 8 * size);
    return access_cycles(address, false);
}

INLINE uint32_t store_from(Chip *chip, uint32_t value, uint32_t address, uint32_t size) {
    store(chip, address, size, value);
    return access_cycles(address, true);
}

/* Loads the registers in `list`, a bit for each, and returns how many they were. */
INLINE uint32_t load_many(Chip *chip, uint32_t address, uint32_t list) {
    uint32_t count = 0;
    for (; list; list &= list - 1)
        chip->r[__builtin_ctz(list)] = load(chip, address + 4 * count++, 4);
    return count;
}

INLINE uint32_t store_many(Chip *chip, uint32_t address, uint32_t list) {
    uint32_t count = 0;
    for (; list; list &= list - 1)
        store(chip, address + 4 * count++, 4, chip->r[__builtin_ctz(list)]);
    return count;
}

/* Jumps as BX and POP do, for which an address at the very top ends an interrupt's handler. */
INLINE void jump(Chip *chip, uint32_t address, uint32_t *next) {
    if (!USUALLY(address >> 28 != 0xF) && chip->interrupts.active) {
        return_from_interrupt(chip);
        address = chip->r[PC];
    }
    *next = address & ~1u;
}

INLINE uint32_t push(Chip *chip, uint32_t op) {
    uint32_t low = __builtin_popcount(IMM8), with_lr = op >> 8 & 1;
    chip->r[SP] -= 4 * (low + with_lr);
    store_many(chip, chip->r[SP], IMM8 | with_lr << LR);
    return 1 + low;
}

INLINE uint32_t pop(Chip *chip, uint32_t op, uint32_t *next) {
    uint32_t low = load_many(chip, chip->r[SP], IMM8);
    chip->r[SP] += 4 * low;
    if (!(op & 0x100)) return 1 + low;
    chip->r[SP] += 4;
    jump(chip, load(chip, chip->r[SP] - 4, 4), next);
    return 3 + low;
}

INLINE uint32_t load_multiple(Chip *chip, uint32_t op) {
    uint32_t count = load_many(chip, R8, IMM8);
    if (!(IMM8 >> (op >> 8 & 7) & 1)) R8 += 4 * count;
    return 1 + count;
}

INLINE uint32_t store_multiple(Chip *chip, uint32_t op) {
    uint32_t count = store_many(chip, R8, IMM8);
    R8 += 4 * count;
    return 1 + count;
}

INLINE uint32_t branch_if(bool taken, uint32_t op, uint32_t *next) {
    if (!taken) return 1;
    *next += 2 + 2 * sign_extend(op, 8);
    return 2;
}

/* ADD, CMP and MOV reach all 16 registers. */
INLINE uint32_t any_target(uint32_t op) { return (op >> 4 & 8) | (op & 7); }

INLINE uint32_t any_source(Chip *chip, uint32_t op) { return chip->r[op >> 3 & 15]; }

INLINE uint32_t move(Chip *chip, uint32_t target, uint32_t value, uint32_t *next) {
    if (target == PC) {
        *next = value & ~1u;
        return 2;
    }
    chip->r[target] = target == SP ? value & ~3u : value;
    return 1;
}

INLINE uint32_t branch_exchange(Chip *chip, uint32_t op, uint32_t *next) {
    uint32_t address = any_source(chip, op);
    if (op & 0x80) chip->r[LR] = *next | 1;
    jump(chip, address, next);
    return 2;
}

static uint32_t change_mask(Chip *chip, uint32_t op) {
    if ((op & 0xFFEF) != 0xB662) return unknown(chip);
    chip->interrupts.masked = op & 0x10;
    look_again(chip);
    return 1;
}

static uint32_t hint(Chip *chip, uint32_t op) {
    Interrupts *interrupts = &chip->interrupts;
    switch (IMM8) {
    case 0x00: /* NOP */
    case 0x10: /* YIELD */
        return 1;
    case 0x20: /* WFE */
        interrupts->asleep = !interrupts->event;
        interrupts->event = false;
        look_again(chip);
        return 2;
    case 0x30: /* WFI */
        interrupts->asleep = true;
        look_again(chip);
        return 2;
    case 0x40: /* SEV */
        interrupts->event = true;
        return 1;
    }
    return unknown(chip);
}

static uint32_t read_special(Chip *chip, uint32_t which) {
    switch (which) {
    case APSR: return flags(chip);
    case XPSR: return flags(chip) | chip->interrupts.active;
    case IPSR: return chip->interrupts.active;
    case MSP: return chip->r[SP];
    case PRIMASK: return chip->interrupts.masked;
    case CONTROL: return 0;
    }
    return unknown(chip);
}

/* MicroPython never uses the process stack, so there is only the main one. */
static void write_special(Chip *chip, uint32_t which, uint32_t value) {
    switch (which) {
    case APSR:
    case XPSR: set_flags(chip, value); break;
    case MSP: chip->r[SP] = value & ~3u; break;
    case PRIMASK: chip->interrupts.masked = value & 1; break;
    default: unknown(chip);
    }
    look_again(chip);
}

/* The instructions of two halfwords: BL, MRS, MSR and the barriers. */
INLINE uint32_t wide(Chip *chip, uint32_t op, uint32_t *next) {
    uint32_t second = load(chip, *next, 2);
    *next += 2;
    if (USUALLY((second & 0xD000) == 0xD000)) {
        uint32_t sign = op >> 10 & 1;
        uint32_t i1 = !((second >> 13 & 1) ^ sign), i2 = !((second >> 11 & 1) ^ sign);
        uint32_t offset = sign << 23 | i1 << 22 | i2 << 21 | (op & 0x3FF) << 11 | (second & 0x7FF);
        chip->r[LR] = *next | 1;
        *next += 2 * sign_extend(offset, 24);
    } else if (op == 0xF3EF && second >> 12 == 8) {
        chip->r[second >> 8 & 15] = read_special(chip, second & 255);
    } else if (op >> 4 == 0xF38 && second >> 8 == 0x88) {
        write_special(chip, second & 255, chip->r[op & 15]);
    } else if (op != 0xF3BF || second >> 8 != 0x8F) {
        return unknown(chip);
    }
    return 3;
}

/* The cases of one flat switch on the top ten bits, written as whole instructions. */
#define FROM(first, last) case (first) >> 6 ... (last) >> 6
#define AT(first) case (first) >> 6

INLINE uint32_t execute(Chip *chip, uint32_t op, uint32_t *next) {
    uint32_t *r = chip->r;
    switch (op >> 6) {
    FROM(0x0000, 0x07FF): R0 = shift(chip, LEFT, R3, IMM5); return 1;
    FROM(0x0800, 0x0FFF): R0 = shift(chip, RIGHT, R3, IMM5 ? IMM5 : 32); return 1;
    FROM(0x1000, 0x17FF): R0 = shift(chip, ARITHMETIC, R3, IMM5 ? IMM5 : 32); return 1;
    FROM(0x1800, 0x19FF): R0 = add(chip, R3, R6, 0); return 1;
    FROM(0x1A00, 0x1BFF): R0 = subtract(chip, R3, R6); return 1;
    FROM(0x1C00, 0x1DFF): R0 = add(chip, R3, op >> 6 & 7, 0); return 1;
    FROM(0x1E00, 0x1FFF): R0 = subtract(chip, R3, op >> 6 & 7); return 1;
    FROM(0x2000, 0x27FF): R8 = set_nz(chip, IMM8); return 1;
    FROM(0x2800, 0x2FFF): subtract(chip, R8, IMM8); return 1;
    FROM(0x3000, 0x37FF): R8 = add(chip, R8, IMM8, 0); return 1;
    FROM(0x3800, 0x3FFF): R8 = subtract(chip, R8, IMM8); return 1;

    AT(0x4000): R0 = set_nz(chip, R0 & R3); return 1;
    AT(0x4040): R0 = set_nz(chip, R0 ^ R3); return 1;
    AT(0x4080): R0 = shift(chip, LEFT, R0, R3 & 255); return 1;
    AT(0x40C0): R0 = shift(chip, RIGHT, R0, R3 & 255); return 1;
    AT(0x4100): R0 = shift(chip, ARITHMETIC, R0, R3 & 255); return 1;
    AT(0x4140): R0 = add(chip, R0, R3, chip->c); return 1;
    AT(0x4180): R0 = add(chip, R0, ~R3, chip->c); return 1;
    AT(0x41C0): R0 = shift(chip, ROTATE, R0, R3 & 255); return 1;
    AT(0x4200): set_nz(chip, R0 & R3); return 1;
    AT(0x4240): R0 = subtract(chip, 0, R3); return 1;
    AT(0x4280): subtract(chip, R0, R3); return 1;
    AT(0x42C0): add(chip, R0, R3, 0); return 1;
    AT(0x4300): R0 = set_nz(chip, R0 | R3); return 1;
    AT(0x4340): R0 = set_nz(chip, R0 * R3); return 1;
    AT(0x4380): R0 = set_nz(chip, R0 & ~R3); return 1;
    AT(0x43C0): R0 = set_nz(chip, ~R3); return 1;

    FROM(0x4400, 0x44FF):
        return move(chip, any_target(op), r[any_target(op)] + any_source(chip, op), next);
    FROM(0x4500, 0x45FF): subtract(chip, r[any_target(op)], any_source(chip, op)); return 1;
    FROM(0x4600, 0x46FF): return move(chip, any_target(op), any_source(chip, op), next);
    FROM(0x4700, 0x47FF): return branch_exchange(chip, op, next);

    FROM(0x4800, 0x4FFF): return load_into(chip, &R8, (r[PC] & ~3u) + 4 * IMM8, 4);
    FROM(0x5000, 0x51FF): return store_from(chip, R0, R3 + R6, 4);
    FROM(0x5200, 0x53FF): return store_from(chip, R0, R3 + R6, 2);
    FROM(0x5400, 0x55FF): return store_from(chip, R0, R3 + R6, 1);
    FROM(0x5600, 0x57FF): return load_signed(chip, &R0, R3 + R6, 1);
    FROM(0x5800, 0x59FF): return load_into(chip, &R0, R3 + R6, 4);
    FROM(0x5A00, 0x5BFF): return load_into(chip, &R0, R3 + R6, 2);
    FROM(0x5C00, 0x5DFF): return load_into(chip, &R0, R3 + R6, 1);
    FROM(0x5E00, 0x5FFF): return load_signed(chip, &R0, R3 + R6, 2);
    FROM(0x6000, 0x67FF): return store_from(chip, R0, R3 + 4 * IMM5, 4);
    FROM(0x6800, 0x6FFF): return load_into(chip, &R0, R3 + 4 * IMM5, 4);
    FROM(0x7000, 0x77FF): return store_from(chip, R0, R3 + IMM5, 1);
    FROM(0x7800, 0x7FFF): return load_into(chip, &R0, R3 + IMM5, 1);
    FROM(0x8000, 0x87FF): return store_from(chip, R0, R3 + 2 * IMM5, 2);
    FROM(0x8800, 0x8FFF): return load_into(chip, &R0, R3 + 2 * IMM5, 2);
    FROM(0x9000, 0x97FF): return store_from(chip, R8, r[SP] + 4 * IMM8, 4);
    FROM(0x9800, 0x9FFF): return load_into(chip, &R8, r[SP] + 4 * IMM8, 4);

    FROM(0xA000, 0xA7FF): R8 = (r[PC] & ~3u) + 4 * IMM8; return 1;
    FROM(0xA800, 0xAFFF): R8 = r[SP] + 4 * IMM8; return 1;
    FROM(0xB000, 0xB07F): r[SP] += 4 * (op & 127); return 1;
    FROM(0xB080, 0xB0FF): r[SP] -= 4 * (op & 127); return 1;
    AT(0xB200): R0 = sign_extend(R3, 16); return 1;
    AT(0xB240): R0 = sign_extend(R3, 8); return 1;
    AT(0xB280): R0 = R3 & 0xFFFF; return 1;
    AT(0xB2C0): R0 = R3 & 0xFF; return 1;
    FROM(0xB400, 0xB5FF): return push(chip, op);
    AT(0xB640): return change_mask(chip, op);
    AT(0xBA00): R0 = __builtin_bswap32(R3); return 1;
    AT(0xBA40): R0 = (R3 >> 8 & 0x00FF00FF) | (R3 << 8 & 0xFF00FF00); return 1;
    AT(0xBAC0): R0 = sign_extend(__builtin_bswap16(R3), 16); return 1;
    FROM(0xBC00, 0xBDFF): return pop(chip, op, next);
    FROM(0xBF00, 0xBFFF): return hint(chip, op);
    FROM(0xC000, 0xC7FF): return store_multiple(chip, op);
    FROM(0xC800, 0xCFFF): return load_multiple(chip, op);

    FROM(0xD000, 0xD0FF): return branch_if(chip->z, op, next);
    FROM(0xD100, 0xD1FF): return branch_if(!chip->z, op, next);
    FROM(0xD200, 0xD2FF): return branch_if(chip->c, op, next);
    FROM(0xD300, 0xD3FF): return branch_if(!chip->c, op, next);
    FROM(0xD400, 0xD4FF): return branch_if(chip->n, op, next);
    FROM(0xD500, 0xD5FF): return branch_if(!chip->n, op, next);
    FROM(0xD600, 0xD6FF): return branch_if(chip->v, op, next);
    FROM(0xD700, 0xD7FF): return branch_if(!chip->v, op, next);
    FROM(0xD800, 0xD8FF): return branch_if(chip->c && !chip->z, op, next);
    FROM(0xD900, 0xD9FF): return branch_if(!chip->c || chip->z, op, next);
    FROM(0xDA00, 0xDAFF): return branch_if(chip->n == chip->v, op, next);
    FROM(0xDB00, 0xDBFF): return branch_if(chip->n != chip->v, op, next);
    FROM(0xDC00, 0xDCFF): return branch_if(!chip->z && chip->n == chip->v, op, next);
    FROM(0xDD00, 0xDDFF): return branch_if(chip->z || chip->n != chip->v, op, next);
    FROM(0xE000, 0xE7FF): *next += 2 + 2 * sign_extend(op, 11); return 2;
    FROM(0xF000, 0xF7FF): return wide(chip, op, next);
    }
    return unknown(chip);
}

INLINE uint32_t fetch(Chip *chip, uint32_t address) {
    if (USUALLY(address - FLASH_START < FLASH_BYTES))
        return little_endian(chip->flash + (address - FLASH_START), 2);
    return load(chip, address, 2);
}

/* Runs at least one instruction, and goes on until `look_at`. */
void run_instructions(Chip *chip) {
    uint32_t next = chip->r[PC] & ~1u;
    do {
        uint32_t address = next;
        next = address + 2;
        chip->r[PC] = address + 4;
        uint32_t cycles = execute(chip, fetch(chip, address), &next);
        chip->now += CYCLE_NS * cycles;
        TRACE(chip, address, next, cycles);
    } while (chip->now < chip->look_at);
    chip->r[PC] = next;
}
