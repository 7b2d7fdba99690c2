/* The state of the part of an RP2040 that is emulated in C, and what its files offer each other. */

#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SP = 13, LR = 14, PC = 15 };
enum { CYCLE_NS = 8, I2C_BYTE_NS = 22500 };
enum { ROM_BYTES = 16 << 10, FLASH_BYTES = 16 << 20, RAM_BYTES = 264 << 10 };
enum { FLASH_START = 0x10000000, RAM_START = 0x20000000 };
enum { ALARMS = 4, LONGEST_I2C_MESSAGE = 1 << 16 };

typedef struct {
    uint32_t enabled, pended; /* A bit for each of the 32 interrupts. */
    uint32_t priorities[8];   /* A byte for each. */
    uint32_t system_priorities, vectors;
    uint32_t active; /* The number of the exception that is being handled, or 0. */
    bool masked, pend_sv, event, asleep;
} Interrupts;

typedef struct {
    uint64_t started_at, due_at[ALARMS]; /* In nanoseconds. */
    uint32_t targets[ALARMS], latched_high;
    uint32_t armed, fired, enabled, forced; /* A bit for each alarm. */
} Timer;

typedef struct {
    uint32_t locks;
    uint32_t dividend, divisor, quotient, remainder;
    bool dirty;
} Sio;

typedef struct {
    uint32_t target, length;
    bool refused, stopped;
    uint8_t message[LONGEST_I2C_MESSAGE];
} I2c;

typedef struct {
    /* core.py declares these fields too, in the same order. */
    uint32_t r[16];
    uint32_t n, z, c, v; /* Each is 0 or 1. */
    uint64_t now, until; /* In nanoseconds. */
    uint32_t lines;      /* The interrupts that the peripherals in Python are raising. */
    uint32_t display_bus, display_address;
    const char *fault; /* Why it has halted, if it has. */
    uint8_t *rom, *flash, *ram;
    uint32_t (*read_outside)(uint32_t address, uint32_t size);
    void (*write_outside)(uint32_t address, uint32_t size, uint32_t value);
    void (*write_display)(const uint8_t *message, uint32_t length);

    uint64_t look_at; /* Instructions run until then with no look at alarms or interrupts. */
    Interrupts interrupts;
    Timer timer;
    Sio sio;
    I2c i2c;
} Chip;

/* Has alarms and interrupts looked at after this instruction. */
static inline void look_again(Chip *chip) { chip->look_at = 0; }

static inline void halt(Chip *chip, const char *fault) {
    chip->fault = fault;
    look_again(chip);
}

static inline uint32_t flags(const Chip *chip) {
    return chip->n << 31 | chip->z << 30 | chip->c << 29 | chip->v << 28;
}

static inline void set_flags(Chip *chip, uint32_t word) {
    chip->n = word >> 31;
    chip->z = word >> 30 & 1;
    chip->c = word >> 29 & 1;
    chip->v = word >> 28 & 1;
}

/* thumb.c */
void run_instructions(Chip *chip);

/* bus.c */
uint32_t read_register(Chip *chip, uint32_t address, uint32_t size);
void write_register(Chip *chip, uint32_t address, uint32_t size, uint32_t value);

/* interrupts.c */
void take_interrupt(Chip *chip);
void return_from_interrupt(Chip *chip);
uint32_t read_system(Chip *chip, uint32_t offset);
void write_system(Chip *chip, uint32_t offset, uint32_t value);

/* timer.c */
uint64_t fire_alarms(Chip *chip);
uint32_t timer_lines(const Chip *chip);
uint32_t read_timer(Chip *chip, uint32_t offset);
void write_timer(Chip *chip, uint32_t offset, uint32_t value);
