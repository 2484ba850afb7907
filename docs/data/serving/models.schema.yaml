additionalProperties: false
required: [models]
properties:
  models:
    items:
      additionalProperties: false
      required: [id, name, family, repo, gpus, flags, env]
      dependentRequired: {template: [tools], thinking: [reasoning]}
      properties:
        id: {description: "The same as in the benchmark guides, where they have the model"}
        name: {type: string}
        family: {type: string}
        repo: {type: string}
        recipe: {type: string, description: "The recipe's path, if it is not the repository's"}
        gated: {type: boolean}
        gpus: {enum: [1, 2, 4, 8]}
        flags: {type: array}
        env:
          type: object
          propertyNames: {pattern: "^[A-Z][A-Z0-9_]*$", not: {const: VLLM_ROCM_QUICK_REDUCE_QUANTIZATION}}
        quick_reduce: {enum: [INT4, INT6, INT8], description: The recipe's lossy all-reduce}
        context: {type: integer, description: "--max-model-len, where the recipe limits it"}
        tools: {type: string, description: --tool-call-parser}
        template: {type: string, description: "A chat template in examples/ of vLLM's source"}
        reasoning: {type: string, description: --reasoning-parser}
        thinking: {type: object, description: The template arguments that turn reasoning on}
        gsm8k: {type: number, exclusiveMaximum: 1, description: A published pass mark}
