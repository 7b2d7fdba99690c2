/* Enters and leaves interrupts, by their priorities. Neither is counted in cycles.
 *
 * PendSV is the only one of the processor's own exceptions that MicroPython uses.
 */

#include "memory.h"

enum { PEND_SV = 14, FIRST_INTERRUPT = 16, THREAD_PRIORITY = 4 };
enum { ISER = 0x100, ICER = 0x180, ISPR = 0x200, ICPR = 0x280, IPR = 0x400 };
enum { CPUID = 0xD00, ICSR = 0xD04, VTOR = 0xD08, SHPR3 = 0xD20 };
enum { SET_PEND_SV = 1 << 28, CLEAR_PEND_SV = 1 << 27, THUMB = 1 << 24, PADDED = 1 << 9 };

static const int STACKED[] = {0, 1, 2, 3, 12, LR, PC}; /* The status comes after these. */
enum { STACKED_COUNT = 7, FRAME_BYTES = 32 };

static uint32_t pending(const Chip *chip) {
    return chip->lines | timer_lines(chip) | chip->interrupts.pended;
}

/* From 0, the most urgent, to THREAD_PRIORITY. */
static uint32_t priority(const Interrupts *interrupts, uint32_t exception) {
    if (exception == 0) return THREAD_PRIORITY;
    if (exception == PEND_SV) return interrupts->system_priorities >> 22 & 3;
    uint32_t number = exception - FIRST_INTERRUPT;
    return interrupts->priorities[number / 4 % 8] >> (number % 4 * 8 + 6) & 3;
}

/* The exception that should be running: the active one, unless a more urgent one is pending. */
static uint32_t most_urgent(const Chip *chip) {
    const Interrupts *interrupts = &chip->interrupts;
    uint32_t best = interrupts->active;
    if (interrupts->pend_sv && priority(interrupts, PEND_SV) < priority(interrupts, best))
        best = PEND_SV;
    for (uint32_t bits = pending(chip) & interrupts->enabled; bits; bits &= bits - 1) {
        uint32_t exception = FIRST_INTERRUPT + __builtin_ctz(bits);
        if (priority(interrupts, exception) < priority(interrupts, best)) best = exception;
    }
    return best;
}

/* Enters the handler that is due, if any. A masked interrupt only ends a sleep. */
void take_interrupt(Chip *chip) {
    Interrupts *interrupts = &chip->interrupts;
    uint32_t exception = most_urgent(chip);
    if (exception == interrupts->active) return;
    interrupts->asleep = false;
    if (interrupts->masked) return;

    uint32_t status = flags(chip) | THUMB | interrupts->active | (chip->r[SP] & 4 ? PADDED : 0);
    uint32_t frame = chip->r[SP] = (chip->r[SP] - FRAME_BYTES) & ~7u;
    for (int at = 0; at < STACKED_COUNT; at++) store(chip, frame + 4 * at, 4, chip->r[STACKED[at]]);
    store(chip, frame + 4 * STACKED_COUNT, 4, status);
    chip->r[LR] = interrupts->active ? 0xFFFFFFF1 : 0xFFFFFFF9;
    chip->r[PC] = load(chip, interrupts->vectors + 4 * exception, 4) & ~1u;

    if (exception == PEND_SV)
        interrupts->pend_sv = false;
    else
        interrupts->pended &= ~(1u << (exception - FIRST_INTERRUPT));
    interrupts->active = exception;
    interrupts->event = true;
}

void return_from_interrupt(Chip *chip) {
    uint32_t frame = chip->r[SP];
    for (int at = 0; at < STACKED_COUNT; at++) chip->r[STACKED[at]] = load(chip, frame + 4 * at, 4);
    uint32_t status = load(chip, frame + 4 * STACKED_COUNT, 4);
    chip->r[SP] = frame + FRAME_BYTES + (status & PADDED ? 4 : 0);
    set_flags(chip, status);
    chip->interrupts.active = status & 63;
    chip->interrupts.event = true;
    look_again(chip);
}

uint32_t read_system(Chip *chip, uint32_t offset) {
    Interrupts *interrupts = &chip->interrupts;
    switch (offset) {
    case ISER:
    case ICER: return interrupts->enabled;
    case ISPR:
    case ICPR: return pending(chip);
    case IPR ... IPR + 28: return interrupts->priorities[(offset - IPR) / 4];
    case CPUID: return 0x410CC601;
    case ICSR: return (interrupts->pend_sv ? SET_PEND_SV : 0) | interrupts->active;
    case VTOR: return interrupts->vectors;
    case SHPR3: return interrupts->system_priorities;
    }
    return 0;
}

void write_system(Chip *chip, uint32_t offset, uint32_t value) {
    Interrupts *interrupts = &chip->interrupts;
    switch (offset) {
    case ISER: interrupts->enabled |= value; break;
    case ICER: interrupts->enabled &= ~value; break;
    case ISPR: interrupts->pended |= value; break;
    case ICPR: interrupts->pended &= ~value; break;
    case IPR ... IPR + 28: interrupts->priorities[(offset - IPR) / 4] = value; break;
    case ICSR:
        if (value & (SET_PEND_SV | CLEAR_PEND_SV)) interrupts->pend_sv = value & SET_PEND_SV;
        break;
    case VTOR: interrupts->vectors = value; break;
    case SHPR3: interrupts->system_priorities = value; break;
    }
    look_again(chip);
}
