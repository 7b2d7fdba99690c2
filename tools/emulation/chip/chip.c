/* Resets and runs the chip. These are the functions that core.py calls. */

#include <stddef.h>

#include "memory.h"

size_t chip_bytes(void) { return sizeof(Chip); }

/* Leaves it as the boot ROM does, about to run the start of the flash. */
void chip_reset(Chip *chip) {
    memset(chip->r, 0, sizeof chip->r);
    memset(&chip->look_at, 0, sizeof(Chip) - offsetof(Chip, look_at));
    set_flags(chip, 0);
    chip->r[SP] = load(chip, 0, 4);
    chip->r[PC] = FLASH_START;
    chip->fault = NULL;
    chip->timer.started_at = chip->now;
}

/* Runs to `until`, which a callback may bring forward. A sleep is skipped over. */
void chip_run(Chip *chip) {
    while (chip->now < chip->until && !chip->fault) {
        uint64_t alarm_at = fire_alarms(chip);
        take_interrupt(chip);
        chip->look_at = alarm_at < chip->until ? alarm_at : chip->until;
        if (chip->interrupts.asleep)
            chip->now = chip->look_at;
        else
            run_instructions(chip);
    }
}
