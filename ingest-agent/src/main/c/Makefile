# Builds everything that lives inside or reads an MPI process or a launcher. Each folder brings its own rules.
# Keep OUT relative: make cannot name a target whose path holds a space.
OUT = ../../../target/native
CFLAGS ?= -O2 -g
override CFLAGS += -std=gnu11 -D_GNU_SOURCE -I. -Wall -Wextra -Werror

COMMON_SOURCES := $(wildcard common/*.c)
HEADERS := $(wildcard */*.h)

.PHONY: all
all:

$(OUT):
	mkdir -p $@

# In this order, as the probe's library takes in LAUNCH_PRELOAD_SOURCES.
include $(wildcard launch/rules.mk probe/rules.mk stacks/rules.mk)
