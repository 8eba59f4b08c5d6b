# Finds a CUDA toolkit that works. It sets WITH_CUDA and nvcc's flags, or else NO_CUDA_BECAUSE.
NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc))
NVCC_PATH := $(if $(NVCC),$(shell command -v $(NVCC)))

ifeq ($(CUDA),0)
NO_CUDA_BECAUSE := CUDA=0 was given
else ifeq ($(NVCC_PATH),)
NO_CUDA_BECAUSE := nvcc was not found; install the CUDA toolkit or set NVCC
else ifneq ($(filter-out clean deps lint uninstall,$(or $(MAKECMDGOALS),all)),)
NO_CUDA_BECAUSE := $(shell cuda/check-nvcc $(BUILD) $(NVCC) $(NVCCFLAGS))
WITH_CUDA := $(if $(NO_CUDA_BECAUSE),,yes)
endif

ifeq ($(CUDA)$(if $(NO_CUDA_BECAUSE),-missing),1-missing)
$(error CUDA=1, but $(NO_CUDA_BECAUSE))
endif

ifdef WITH_CUDA
KNOWN_ARCHS := $(filter-out 5% 6%,$(subst sm_,,$(shell $(NVCC) --list-gpu-code)))
ALL_ARCHS = $(filter $(KNOWN_ARCHS),75 80 86 89 90 100 120)
CARD_ARCHS = $(filter $(subst .,,$(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null)),$(KNOWN_ARCHS))
# With no card to go by, sm_75's PTX runs on every later card too.
CUDA_ARCH ?= $(if $(filter deb,$(MAKECMDGOALS)),all,$(or $(CARD_ARCHS),75))
ARCHS := $(patsubst all,$(ALL_ARCHS),$(subst sm_,,$(CUDA_ARCH)))
# Cards with no machine code here compile the PTX, which must not be newer than they are.
PTX_ARCH := $(firstword $(filter 90,$(ARCHS)) $(lastword $(ARCHS)))

# Older toolkits warn (177) of a variable that only one branch of `if constexpr` uses.
NVCC_FLAGS := -std=c++17 -O3 -I. -DCCCL_DISABLE_NVTX -fmad=false -MMD -MP -Xfatbin -compress-all -diag-suppress 177 \
	-Xcompiler -ffp-contract=off,-Wall $(if $(WERROR),-Werror all-warnings -Xcompiler -Werror) \
	$(foreach arch,$(ARCHS),-gencode arch=compute_$(arch),code=sm_$(arch)) \
	-gencode arch=compute_$(PTX_ARCH),code=compute_$(PTX_ARCH) \
	-DCUDA_TARGETS='"$(addprefix sm_,$(ARCHS)) and PTX"' $(NVCCFLAGS)
CUDA_ROOT := $(dir $(realpath $(NVCC_PATH)))..
# The static C++ runtime saves every command the loading of the shared one.
DEVICE_LIBS := -L$(CUDA_ROOT)/lib64 -L$(CUDA_ROOT)/lib -lcudart_static -l:libstdc++.a -static-libgcc -ldl -lrt
endif
