# Builds everything that lives inside an MPI process or a launcher. Each folder brings its own rules.
OUT ?= ../../../target/native
CFLAGS ?= -O2 -g
override CFLAGS += -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror

.PHONY: all
all:

$(OUT):
	mkdir -p "$@"

include $(wildcard */rules.mk)
