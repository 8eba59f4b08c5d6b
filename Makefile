# make            build/gpuimg, with CUDA if nvcc is found
# make deps       install what the other goals need; alone, what the build and the tests do (Debian, Ubuntu)
# make demo       run the samples, leaving pictures in build/demo
# make install    into PREFIX (/usr/local), below DESTDIR; make uninstall undoes it
# make deb        a Debian package, in build
# make test       all tests; those that need a GPU are skipped without one
# make bench      speed beside libvips, ImageMagick, Netpbm, NPP and CUB
# make fuzz       libFuzzer on our parsers
# make races      ThreadSanitizer
# make lint       formatters and linters
#
# CUDA=1 makes a missing nvcc an error, CUDA=0 leaves CUDA out. CUDA_ARCH="86 90" narrows the cards.
# NVJPEG_INCLUDE=DIR says where nvjpeg.h is, if the toolkit lacks it.
# WERROR=1 makes warnings errors. SANITIZE=address,undefined builds with sanitizers. BUILD=DIR moves the output.

BUILD ?= build
NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc))
CFLAGS ?= -O3
CXXFLAGS ?= -O2
MAKEFLAGS += --no-builtin-rules
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += --jobs=$(shell nproc)
endif

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all deps demo install uninstall deb clean FORCE

HAVE_NVCC := $(if $(NVCC),$(shell command -v $(NVCC)))
ifeq ($(CUDA)$(HAVE_NVCC),1)
$(error CUDA=1, but nvcc was not found; install the CUDA toolkit or set NVCC)
endif
WITH_CUDA := $(if $(filter 0,$(CUDA)),,$(HAVE_NVCC))

# Contraction and fast math would make the bytes depend on the device.
COMMON_FLAGS := -I. -D_GNU_SOURCE -ffp-contract=off -fno-math-errno -fno-trapping-math -pthread -MMD -MP \
	$(if $(SANITIZE),-g -fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
WARNINGS := -Wall -Wextra -Wshadow -Wno-unused-parameter -Wno-missing-field-initializers $(if $(WERROR),-Werror)
# Asked for late, because `make deps` may be about to install Pango.
PANGO_FLAGS = $(eval PANGO_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I pangoft2)))$(PANGO_FLAGS)
C_FLAGS = -std=c11 $(COMMON_FLAGS) $(WARNINGS) -Wconversion -Wstrict-prototypes -Wmissing-prototypes $(PANGO_FLAGS) \
	$(CPPFLAGS) $(CFLAGS)
# The server and its clients tell their versions apart by the build ID.
LINK_FLAGS := -pthread -Wl,--build-id $(if $(SANITIZE),-fsanitize=$(SANITIZE)) $(LDFLAGS)
LIBS := -lnetpbm -ljpeg -lpng -ldeflate -lz -lmpfr -lm -ldl

objects = $(patsubst %,$(BUILD)/obj/%.o,$(1))
HOST_SOURCES := $(sort $(shell find ops formats cli -name '*.c'))
CUDA_SOURCES := $(sort $(shell find cuda -name '*.cu'))
MAIN_OBJECT := $(call objects,cli/main.c)
HOST_OBJECTS := $(filter-out $(MAIN_OBJECT),$(call objects,$(HOST_SOURCES)))

ifdef WITH_CUDA
CUDA_ARCH ?= $(filter 75 80 86 89 90 100 120,$(subst sm_,,$(shell $(NVCC) --list-gpu-code)))
ARCHS := $(subst sm_,,$(CUDA_ARCH))
# Cards with no machine code here compile the PTX, which must not be newer than they are.
PTX_ARCH := $(firstword $(filter 90,$(ARCHS)) $(lastword $(ARCHS)))
NVCC_FLAGS := -std=c++17 -O3 -I. -DCCCL_DISABLE_NVTX -fmad=false -MMD -MP -Xfatbin -compress-all \
	-Xcompiler -ffp-contract=off,-Wall $(if $(WERROR),-Werror all-warnings -Xcompiler -Werror) \
	$(foreach arch,$(ARCHS),-gencode arch=compute_$(arch),code=sm_$(arch)) \
	-gencode arch=compute_$(PTX_ARCH),code=compute_$(PTX_ARCH) \
	-DCUDA_TARGETS='"$(addprefix sm_,$(ARCHS)) and PTX"' $(addprefix -I,$(NVJPEG_INCLUDE)) $(NVCCFLAGS)
CUDA_ROOT := $(dir $(realpath $(HAVE_NVCC)))..
DEVICE_OBJECTS := $(call objects,$(CUDA_SOURCES))
# The static C++ runtime saves every command the loading of the shared one.
DEVICE_LIBS := -L$(CUDA_ROOT)/lib64 -L$(CUDA_ROOT)/lib -lcudart_static -l:libstdc++.a -static-libgcc -ldl -lrt
else
DEVICE_OBJECTS := $(call objects,cuda/absent.c)
endif

all: $(BUILD)/gpuimg

$(BUILD)/gpuimg: $(MAIN_OBJECT) $(HOST_OBJECTS) $(DEVICE_OBJECTS) $(BUILD)/nvcc.flags
	$(CC) $(LINK_FLAGS) -o $@ $(filter %.o,$^) $(DEVICE_LIBS) $(LIBS)
ifndef WITH_CUDA
	@echo "note: $@ is CPU-only, because $(if $(HAVE_NVCC),CUDA=0 was given,nvcc was not found)"
endif

$(BUILD)/obj/%.c.o: %.c $(BUILD)/c.flags
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) -c -o $@ $<

$(BUILD)/obj/%.cu.o: %.cu $(BUILD)/nvcc.flags
	@mkdir -p $(@D)
	$(NVCC) $(NVCC_FLAGS) -c -o $@ $<

# These files change only when the flags do. Everything waits on them, and so on `deps` if that was asked for.
c_FLAGS = $(CC) $(C_FLAGS)
nvcc_FLAGS = $(WITH_CUDA) $(subst ',,$(NVCC_FLAGS))
$(BUILD)/c.flags $(BUILD)/nvcc.flags: $(BUILD)/%.flags: FORCE | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@echo '$($*_FLAGS)' | cmp -s - $@ || echo '$($*_FLAGS)' > $@

deps:
	@tests/install-deps build $(or $(filter-out deps,$(MAKECMDGOALS)),test)

demo: $(BUILD)/gpuimg
	PATH="$(abspath $(BUILD)):$$PATH" samples/demo.sh $(BUILD)/demo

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

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/gpuimg" "$(SHARE)/man/man1/gpuimg.1" "$(SHARE)/bash-completion/completions/gpuimg" \
		"$(SHARE)/zsh/$(ZSH_FOLDER)/_gpuimg"
	rm -rf "$(SHARE)/doc/gpuimg"

DEB_FOLDER ?= $(BUILD)
deb: $(BUILD)/gpuimg
	rm -rf $(BUILD)/deb
	$(MAKE) -o $(BUILD)/gpuimg install DESTDIR=$(BUILD)/deb PREFIX=/usr ZSH_FOLDER=vendor-completions
	cli/package/make-deb $(BUILD)/deb "$(DEB_FOLDER)"

clean:
	rm -rf $(BUILD)

include tests/tests.mk
-include $(shell find $(BUILD)/obj $(BUILD)/shim -name '*.d' 2>/dev/null)
