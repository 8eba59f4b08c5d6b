# make            build/gpuimg, with CUDA if nvcc is found
# make deps       install what the other goals need; alone, what the build and the tests do (Debian, Ubuntu)
# make demo       run the samples, leaving pictures in build/demo
# make install    into PREFIX (/usr/local), below DESTDIR; make uninstall undoes it
# make install-magick  also links named magick, convert and so on, in a folder of their own: see docs/magick.md
# make deb        a Debian package, in build
# make test       all tests; those that need a GPU are skipped without one
# make bench      speed beside libvips, ImageMagick, Netpbm, NPP and CUB
# make fuzz       libFuzzer on our parsers
# make races      ThreadSanitizer
# make lint       formatters and linters
#
# CUDA=1 makes a missing or unusable nvcc an error, CUDA=0 leaves CUDA out. V=1 shows whole commands.
# CUDA_ARCH="86 90" or CUDA_ARCH=all builds for other cards than the one that is present.
# WERROR=1 makes warnings errors. SANITIZE=address,undefined builds with sanitizers. BUILD=DIR moves the output.

BUILD ?= build
CFLAGS ?= -O3
CXXFLAGS ?= -O2
# The options of one letter that make was given, such as -n and -s.
MAKE_LETTERS := $(firstword -$(MAKEFLAGS))
MAKEFLAGS += --no-builtin-rules
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += --jobs=$(shell nproc)
endif

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all kernels deps demo install install-magick uninstall deb clean FORCE

# Packages are installed while this file is read, because what follows asks the compilers and pkg-config.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
ifeq ($(findstring n,$(MAKE_LETTERS)),)
$(shell tests/install-deps build $(or $(filter-out deps,$(MAKECMDGOALS)),test) >&2)
$(if $(filter 0,$(.SHELLSTATUS)),,$(error packages are missing))
endif
endif

include cuda/toolkit.mk

# Begins a command, so that it shows as one short line: $(call brief,VERB,FILE)
brief = $(if $(V),,@$(if $(findstring s,$(MAKE_LETTERS)),,printf '  %-5s %s\n' $(1) $(2);))

# Contraction and fast math would make the bytes depend on the device.
COMMON_FLAGS := -I. -D_GNU_SOURCE -ffp-contract=off -fno-math-errno -fno-trapping-math -pthread -MMD -MP \
	$(if $(SANITIZE),-g1 -fno-omit-frame-pointer -fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
# GCC defines this by itself, and Clang does not.
COMMON_FLAGS += $(if $(findstring address,$(SANITIZE)),-D__SANITIZE_ADDRESS__)
WARNINGS := -Wall -Wextra -Wshadow -Wno-unused-parameter -Wno-missing-field-initializers $(if $(WERROR),-Werror)
PANGO_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I pangoft2 2>/dev/null))
C_FLAGS := -std=c11 $(COMMON_FLAGS) $(WARNINGS) -Wconversion -Wstrict-prototypes -Wmissing-prototypes $(PANGO_FLAGS) \
	$(CPPFLAGS) $(CFLAGS)
# The server and its clients tell their versions apart by the build ID.
LINK_FLAGS := -pthread -Wl,--build-id $(if $(SANITIZE),-fsanitize=$(SANITIZE)) $(LDFLAGS)
LIBS := -lnetpbm -ljpeg -lpng -ldeflate -lz -lm -ldl

objects = $(patsubst %,$(BUILD)/obj/%.o,$(1))
HOST_SOURCES := $(sort $(shell find ops formats cli -name '*.c'))
# A folder's kernels are compiled as one unit. nvcc spends a second on any file and five more on one that uses CUB,
# and every command pays at its start for registering each unit.
CUDA_UNITS := $(patsubst cuda/%/.,$(BUILD)/units/%.cu,$(sort $(wildcard cuda/*/.))) cuda/backend.cu
MAIN_OBJECT := $(call objects,cli/main.c)
HOST_OBJECTS := $(filter-out $(MAIN_OBJECT),$(call objects,$(HOST_SOURCES)))
DEVICE_OBJECTS := $(call objects,$(if $(WITH_CUDA),$(CUDA_UNITS),cuda/absent.c))

all: $(BUILD)/gpuimg
kernels: $(DEVICE_OBJECTS)

# The kernels come first because they take longest.
$(BUILD)/gpuimg: $(DEVICE_OBJECTS) $(MAIN_OBJECT) $(HOST_OBJECTS) $(BUILD)/nvcc.flags
	$(call brief,LINK,$@)$(CC) $(LINK_FLAGS) -o $@ $(filter %.o,$^) $(DEVICE_LIBS) $(LIBS)
ifndef WITH_CUDA
	@echo 'note: $@ is CPU-only, because $(subst ','\'',$(NO_CUDA_BECAUSE))'
endif

$(BUILD)/obj/%.c.o: %.c $(BUILD)/c.flags
	@mkdir -p $(@D)
	$(call brief,CC,$<)$(CC) $(C_FLAGS) -c -o $@ $<

$(BUILD)/obj/%.cu.o: %.cu $(BUILD)/nvcc.flags
	@mkdir -p $(@D)
	$(call brief,NVCC,$<)$(NVCC_LAUNCHER) $(NVCC) $(NVCC_FLAGS) -c -o $@ $<

# Writes what a command prints, unless the file holds that already: $(call update,FILE,COMMAND)
update = $(2) | cmp -s - $(1) || $(2) > $(1)

$(filter $(BUILD)/%,$(CUDA_UNITS)): $(BUILD)/units/%.cu: FORCE
	@mkdir -p $(@D)
	@$(call update,$@,printf '#include "%s"\n' $(sort $(shell find cuda/$* -name '*.cu')))

c_FLAGS = $(CC) $(C_FLAGS)
nvcc_FLAGS = $(if $(WITH_CUDA),$(NVCC_PATH)) $(subst ',,$(NVCC_FLAGS))
$(BUILD)/c.flags $(BUILD)/nvcc.flags: $(BUILD)/%.flags: FORCE
	@mkdir -p $(@D)
	@$(call update,$@,echo '$($*_FLAGS)')

deps:
	@:

demo: $(BUILD)/gpuimg
	@PATH="$(abspath $(BUILD)):$$PATH" samples/demo.sh $(BUILD)/demo

PREFIX ?= /usr/local
ZSH_FOLDER ?= site-functions
SHARE = $(DESTDIR)$(PREFIX)/share
generate = $(BUILD)/gpuimg generate $(1) > $(BUILD)/gpuimg.$(1) && install -D -m 644 $(BUILD)/gpuimg.$(1) "$(SHARE)/$(2)"

install: $(BUILD)/gpuimg
	install -D $(BUILD)/gpuimg "$(DESTDIR)$(PREFIX)/bin/gpuimg"
	$(call generate,man,man/man1/gpuimg.1)
	$(call generate,bash,bash-completion/completions/gpuimg)
	$(call generate,zsh,zsh/$(ZSH_FOLDER)/_gpuimg)
	install -D -m 644 -t "$(SHARE)/doc/gpuimg" README.md
	for folder in docs docs/charts docs/pictures; do \
		install -D -m 644 -t "$(SHARE)/doc/gpuimg/$$folder" $$folder/*.* || exit; done

# The links stay off the usual PATH, where they would hide or replace ImageMagick's own programs.
MAGICK_LINKS = $(DESTDIR)$(PREFIX)/lib/gpuimg/magick
install-magick: install
	install -d "$(MAGICK_LINKS)"
	for name in magick convert mogrify identify montage composite compare; do \
		ln -sf ../../../bin/gpuimg "$(MAGICK_LINKS)/$$name" || exit; done
	@echo 'Put $(PREFIX)/lib/gpuimg/magick at the front of PATH for the scripts that should use gpuimg.'

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/gpuimg" "$(SHARE)/man/man1/gpuimg.1" "$(SHARE)/bash-completion/completions/gpuimg" \
		"$(SHARE)/zsh/$(ZSH_FOLDER)/_gpuimg"
	rm -rf "$(SHARE)/doc/gpuimg" "$(MAGICK_LINKS)"

DEB_FOLDER ?= $(BUILD)
deb: $(BUILD)/gpuimg
	rm -rf $(BUILD)/deb
	$(MAKE) -o $(BUILD)/gpuimg install DESTDIR=$(BUILD)/deb PREFIX=/usr ZSH_FOLDER=vendor-completions
	cli/package/make-deb $(BUILD)/deb "$(DEB_FOLDER)"

clean:
	rm -rf $(BUILD)

include tests/tests.mk
-include $(shell find $(BUILD)/obj $(BUILD)/shim -name '*.d' 2>/dev/null)
