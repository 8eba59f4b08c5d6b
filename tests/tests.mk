# Test programs, benchmarks and linters. The "-shim" programs hold the real kernels, compiled for the host.
.PHONY: test test-programs bench bench-programs lint fuzz races

# Debian's interpreter is the one that sees the packages from `make deps`.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)

# The shim ignores launch bounds and need not unroll, which the last three warnings object to.
SHIM_FLAGS := -std=c++17 -Itests/shim $(COMMON_FLAGS) -fno-strict-aliasing $(WARNINGS) -Wno-unknown-pragmas \
	-Wno-unused-const-variable -Wno-pass-failed -DCUDA_TARGETS='"the host shim"' $(CXXFLAGS)
shim_objects = $(patsubst %,$(BUILD)/shim/%.o,$(1))
SHIM_SOURCES := $(wildcard tests/shim/*.cpp)
SHIM_OBJECTS := $(call shim_objects,$(CUDA_UNITS) $(SHIM_SOURCES))
PARITY_OBJECTS := $(call objects,$(wildcard tests/parity/*.c)) $(HOST_OBJECTS)
# Each folder in tests/sweeps is a program of its own, and so is each C file in tests/fuzz.
SWEEPS := $(patsubst tests/sweeps/%/,$(BUILD)/sweep-%,$(sort $(dir $(wildcard tests/sweeps/*/*.c))))
FUZZ_TARGETS := $(basename $(notdir $(wildcard tests/fuzz/*.c)))

$(foreach sweep,$(SWEEPS),$(eval $(sweep) $(sweep)-shim: $(HOST_OBJECTS) \
	$(call objects,$(wildcard $(sweep:$(BUILD)/sweep-%=tests/sweeps/%)/*.c))))

$(BUILD)/shim/%.o: % $(BUILD)/c.flags
	@mkdir -p $(@D)
	$(call brief,SHIM,$<)$(CXX) $(SHIM_FLAGS) -x c++ -c -o $@ $<

# The scheduler and the tensor cores run more often than any kernel's line, and touch none of its buffers.
$(call shim_objects,tests/shim/blocks.cpp tests/shim/matrix.cpp): private SHIM_FLAGS += -O3 -fno-sanitize=all

$(BUILD)/gpuimg-shim: $(MAIN_OBJECT) $(HOST_OBJECTS)
$(BUILD)/parity-shim: $(PARITY_OBJECTS)
$(BUILD)/faults-shim: $(call shim_objects,tests/faults/faults.cu) $(HOST_OBJECTS)
$(BUILD)/gpuimg-shim $(BUILD)/parity-shim $(BUILD)/faults-shim $(SWEEPS:=-shim): $(SHIM_OBJECTS)
	$(call brief,LINK,$@)$(CXX) $(LINK_FLAGS) -o $@ $^ $(LIBS)

$(BUILD)/parity: $(PARITY_OBJECTS)
$(BUILD)/unit: $(call objects,$(wildcard tests/unit/*.c)) $(HOST_OBJECTS)
$(BUILD)/time-kernels: $(call objects,tests/bench/time_kernels.c) $(HOST_OBJECTS)
$(BUILD)/time-jpeg: $(call objects,tests/bench/time_jpeg.c) $(HOST_OBJECTS)
$(BUILD)/parity $(BUILD)/unit $(BUILD)/time-kernels $(BUILD)/time-jpeg $(SWEEPS): $(DEVICE_OBJECTS) $(BUILD)/nvcc.flags
	$(call brief,LINK,$@)$(CC) $(LINK_FLAGS) -o $@ $(filter %.o,$^) $(DEVICE_LIBS) $(LIBS)

$(BUILD)/empty-cuda: $(call objects,tests/bench/empty_cuda.cu)
	$(call brief,LINK,$@)$(CC) $(LINK_FLAGS) -o $@ $^ $(DEVICE_LIBS)

test-programs: $(addprefix $(BUILD)/,gpuimg gpuimg-shim parity parity-shim faults-shim unit) $(SWEEPS) $(SWEEPS:=-shim)

# SHIM_SWEEPS=0 leaves out the long runs on the shim, for when a sanitized build will make them.
test: test-programs
	@PYTHON=$(PYTHON) SANITIZE=$(SANITIZE) SHIM_SWEEPS=$(SHIM_SWEEPS) tests/run $(BUILD)

bench-programs: $(addprefix $(BUILD)/,gpuimg $(if $(WITH_CUDA),time-kernels time-jpeg empty-cuda))

bench: bench-programs
	$(PYTHON) tests/bench/run.py $(BUILD) $(ONLY)

# Seeded, and FUZZ_LIMIT long for each target; try FUZZ_LIMIT=-max_total_time=300.
FUZZ_LIMIT ?= -runs=30000
FUZZ_FLAGS := -O1 -fsanitize=fuzzer-no-link
fuzz: $(BUILD)/gpuimg
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CXX=clang++ CUDA=0 SANITIZE=address,undefined \
		CFLAGS='$(FUZZ_FLAGS)' CXXFLAGS='$(FUZZ_FLAGS)' $(FUZZ_TARGETS:%=$(BUILD)/fuzz/fuzz-%)
	$(PYTHON) tests/fuzz/run.py $(BUILD) $(FUZZ_LIMIT)

ifneq ($(findstring fuzzer,$(CFLAGS)),)
# The branches of the shim's own scheduler teach a fuzzer nothing, and it takes them more often than any others.
$(call shim_objects,$(SHIM_SOURCES)): private SHIM_FLAGS += -fno-sanitize=fuzzer-no-link
# The fuzzers stop short of the pixel loops, which are slow to optimise.
$(call objects,$(shell grep -l SIMD_CLONES $(HOST_SOURCES))): private C_FLAGS += -O0
endif

.PRECIOUS: $(BUILD)/obj/%.c.o
$(BUILD)/fuzz-%: $(call objects,tests/fuzz/%.c) $(HOST_OBJECTS) $(DEVICE_OBJECTS)
	$(call brief,LINK,$@)$(CC) $(LINK_FLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBS)

# A target named *_shim gets the JPEG kernels and the shim. Calls to any other kernel are left unresolved.
FUZZED_SHIM := $(call shim_objects,$(filter %/codec.cu %/core.cu %/backend.cu,$(CUDA_UNITS)) $(SHIM_SOURCES))
$(patsubst %,$(BUILD)/fuzz-%,$(filter %_shim,$(FUZZ_TARGETS))): $(BUILD)/fuzz-%: $(call objects,tests/fuzz/%.c) \
		$(HOST_OBJECTS) $(FUZZED_SHIM)
	$(call brief,LINK,$@)$(CXX) $(LINK_FLAGS) -fsanitize=fuzzer -no-pie -Wl,--unresolved-symbols=ignore-in-object-files -o $@ $^ $(LIBS)

# ThreadSanitizer over the pool, batches, frames and the server.
races:
	$(MAKE) BUILD=$(BUILD)/races CUDA=0 CFLAGS=-O1 SANITIZE=thread $(BUILD)/races/gpuimg $(BUILD)/races/unit
	PYTHON=$(PYTHON) tests/races $(BUILD)/races

lint:
	@PYTHON=$(PYTHON) tests/lint
