/* The microsecond timer and its four alarms, which raise interrupts 0 to 3. */

#include "chip.h"

enum { TIMEHR = 0x08, TIMELR = 0x0C, ALARM0 = 0x10, ALARM3 = 0x1C, ARMED = 0x20 };
enum { TIMERAWH = 0x24, TIMERAWL = 0x28, INTR = 0x34, INTE = 0x38, INTF = 0x3C, INTS = 0x40 };
enum { PLAIN, FLIP, SET, CLEAR }; /* What a write does, by bits 12 and 13 of its address. */

static uint64_t microseconds(const Chip *chip) {
    return (chip->now - chip->timer.started_at) / 1000;
}

/* Fires the alarms that are due, and returns the time of the next. */
uint64_t fire_alarms(Chip *chip) {
    Timer *timer = &chip->timer;
    uint64_t next = UINT64_MAX;
    for (uint32_t bits = timer->armed; bits; bits &= bits - 1) {
        int alarm = __builtin_ctz(bits);
        if (timer->due_at[alarm] <= chip->now) {
            timer->armed &= ~(1u << alarm);
            timer->fired |= 1u << alarm;
        } else if (timer->due_at[alarm] < next) {
            next = timer->due_at[alarm];
        }
    }
    return next;
}

uint32_t timer_lines(const Chip *chip) {
    return (chip->timer.fired & chip->timer.enabled) | chip->timer.forced;
}

uint32_t read_timer(Chip *chip, uint32_t offset) {
    Timer *timer = &chip->timer;
    switch (offset & 0xFFF) {
    case TIMEHR: return timer->latched_high;
    case TIMELR: timer->latched_high = microseconds(chip) >> 32; return microseconds(chip);
    case ALARM0 ... ALARM3: return timer->targets[(offset - ALARM0) / 4 % ALARMS];
    case ARMED: return timer->armed;
    case TIMERAWH: return microseconds(chip) >> 32;
    case TIMERAWL: return microseconds(chip);
    case INTR: return timer->fired;
    case INTE: return timer->enabled;
    case INTF: return timer->forced;
    case INTS: return timer_lines(chip);
    }
    return 0;
}

static uint32_t written(uint32_t old, uint32_t offset, uint32_t value) {
    switch (offset >> 12) {
    case FLIP: return old ^ value;
    case SET: return old | value;
    case CLEAR: return old & ~value;
    }
    return value;
}

/* An alarm fires when the low 32 bits of the time next equal its target. */
static void arm(Chip *chip, int alarm, uint32_t target) {
    Timer *timer = &chip->timer;
    uint64_t now = microseconds(chip);
    timer->targets[alarm] = target;
    timer->due_at[alarm] = timer->started_at + 1000 * (now + (uint32_t)(target - now));
    timer->armed |= 1u << alarm;
}

void write_timer(Chip *chip, uint32_t offset, uint32_t value) {
    Timer *timer = &chip->timer;
    switch (offset & 0xFFF) {
    case ALARM0 ... ALARM3: arm(chip, (offset - ALARM0) / 4 % ALARMS, value); break;
    case ARMED: timer->armed &= ~value; break;
    case INTR: timer->fired &= ~value; break;
    case INTE: timer->enabled = written(timer->enabled, offset, value) & 15; break;
    case INTF: timer->forced = written(timer->forced, offset, value) & 15; break;
    }
    look_again(chip);
}
