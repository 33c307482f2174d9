# The pinned stack that ./dev installs into .env.
name: tenon
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libvulkan-headers=1.4.341
  - libvulkan-loader=1.4.341
  - vulkan-tools=1.4.341
  - vulkan-validation-layers=1.4.341
  - spirv-headers=1.4.350
  - spirv-tools=2026.2
  - mesa-lavapipe=26.2
  - glslang
  - gtest
  - xxhash
  - rapidjson
  - ruff
  - mypy
  - jsonschema
  - ninja
