// "Instruction/Format/Sampler/Image View Validation": what an access asks of a view and of a sampler.
#pragma once

#include "shader_val/reflect/resource_accesses.h"

// The OpTypeImage of a resource variable, or NULL.
const ShaderType *image_type_of(const ShaderVariable *variable);

// Both give TRAIT_ bits.
uint32_t traits_asked_of_view(const ShaderType *image, uint32_t usage, uint32_t texel_components);
uint32_t traits_asked_of_sampler(uint32_t usage);
