# The form of a release's data file, VERSION.yaml. The guides check every release against it.
type: object
required: [image, models]
additionalProperties: false
properties:
  image:
    type: object
    required: [tag, date, components, driver, run_flags]
    additionalProperties: false
    properties:
      tag: {type: string}
      digest: {type: string, pattern: "^sha256:[0-9a-f]{64}$"}
      date: {type: string, pattern: "^20[0-9]{2}-[01][0-9]$"}
      components:
        type: object
        required: [ROCm, vLLM, PyTorch]
        additionalProperties: {type: [string, number]}
      run_flags: {$ref: "#/$defs/words"}
      driver:
        description: >-
          The host drivers that AMD supports for this ROCm, from ROCm/amdgpu-docs
          docs/compatibility/compatibility-matrix.rst. `supported` and `recommended` name driver
          releases. `lowest` and `highest` are what their kernel modules report, which is the start
          of the version of their amdgpu-dkms packages.
        type: object
        required: [supported, lowest]
        additionalProperties: false
        properties:
          supported: {type: string}
          recommended: {type: string}
          lowest: {$ref: "#/$defs/module_version"}
          highest: {$ref: "#/$defs/module_version"}
      page:
        description: The guide's name, if it is not vllm-benchmark-VERSION.
        type: string
  models: {type: array, minItems: 1, items: {$ref: "#/$defs/model"}}
  model:
    description: An alias of the model that pages with no picker use.
    type: object
  length_flags:
    description: How `vllm bench throughput` is told the lengths.
    type: object
    required: [input, output]
    additionalProperties: false
    properties: {input: {type: string}, output: {type: string}}
  warm_up_flags:
    description: How `vllm bench throughput` is told to warm up. With none, the guides add a short run.
    $ref: "#/$defs/words"
  # For an image that is measured with MAD's scripts.
  mad:
    type: object
    required: [url, commit]
    additionalProperties: false
    properties: {url: {type: string}, commit: {type: string, pattern: "^[0-9a-f]{40}$"}}
  options: {type: array}
  sweeps: {type: array}
  figures: {type: array}

if: {required: [mad]}
then:
  required: [options, sweeps, figures]
  properties: {models: {items: {required: [mad_tag]}}}
else:
  required: [length_flags, warm_up_flags, model]
  properties: {models: {items: {required: [flags]}}}

$defs:
  module_version: {type: string, pattern: '^[0-9]+\.[0-9]+\.[0-9]+$'}
  words:
    description: One item for each word, so a flag and its value are two.
    type: array
    items: {type: [string, number], pattern: '^(?!-[^\s=]+\s)'}
  model:
    type: object
    required: [id, name, repo, family, precision, gpus]
    additionalProperties: false
    properties:
      id: {type: string}
      name: {type: string}
      repo: {type: string, pattern: "^[^/]+/[^/]+$"}
      family: {type: string}
      precision: {enum: [float16, bfloat16, float8]}
      gpus: {type: integer, enum: [1, 2, 4, 8]}
      gated:
        description: The publisher asks, or has asked, for its terms to be accepted.
        type: boolean
      weight_files:
        description: The pattern to download, if it is not *.safetensors.
        type: string
      flags: {$ref: "#/$defs/words"}
      env:
        type: object
        minProperties: 1
        propertyNames: {pattern: "^[A-Z][A-Z0-9_]*$"}
        additionalProperties: {type: [string, number]}
      other_attention:
        description: An attention backend to measure beside the model's own.
        type: string
      note:
        description: Shown under the picker.
        type: string
      remote_code:
        description: MAD's script keeps --trust-remote-code, which runs the repository's own Python.
        type: boolean
      mad_tag: {type: string}
