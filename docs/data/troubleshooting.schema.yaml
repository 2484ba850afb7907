# The entries of how-to/troubleshooting.rst. docs/sphinx/known_errors.py lays them out.
type: array
items:
  additionalProperties: false
  required: [id, title, cause, remedy, reports]
  anyOf: [{required: [messages]}, {required: [symptom]}]
  dependentRequired: {server: [commands], requires: [commands]}
  properties:
    id: {pattern: "^[a-z0-9-]+$", description: "The entry's label is error-ID"}
    title: {type: string}
    symptom: {type: string, description: "What is seen, where no message says it. reST."}
    messages:
      minItems: 1
      items:
        additionalProperties: false
        required: [text]
        properties:
          from: {enum: [vLLM, SGLang, AITER, PyTorch, Python, Triton, RCCL, ROCm, the driver]}
          version: {type: string, description: "Of vLLM or SGLang, if not the newest image's"}
          text: {type: string, description: "The exact words, with ... for each part that varies"}
    cause: {type: string, description: reST}
    remedy: {type: string, description: reST}
    commands: {type: string, description: A shell block}
    requires: {type: string, description: "The block's needs, as in exec-block"}
    server:
      enum: [vllm, sglang]
      description: The commands add to ENV and FLAGS, and a hidden step starts this server with them
    reports:
      minItems: 1
      items:
        additionalProperties: false
        required: [url]
        properties:
          url: {pattern: "^https://github.com/[^/]+/[^/]+/(issues|pull)/[0-9]+$"}
          gpu: {type: string, description: "The GPU, if the report names it"}
