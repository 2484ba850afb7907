# Source: huggingface/text-generation-inference docs/source/installation_amd.md at 07b0129, which
# also uses this model. It has no gate.
image:
  tag: ghcr.io/huggingface/text-generation-inference:3.0.1-rocm
example_model: teknium/OpenHermes-2.5-Mistral-7B
