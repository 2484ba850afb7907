additionalProperties: false
required: [shapes, checkpoints]
properties:
  checkpoints:
    additionalProperties:
      additionalProperties: false
      required: [gb]
      properties:
        gb: {type: number, exclusiveMinimum: 0}
        shape: {type: string, description: "A key of `shapes`. The sizing page leaves out a model with none."}
  shapes:
    additionalProperties:
      additionalProperties: false
      required: [context, layers]
      properties:
        context: {$ref: "#/$defs/count"}
        layers: {type: array, minItems: 1, items: {$ref: "#/$defs/layers"}}

$defs:
  count: {type: integer, minimum: 1}
  layers:
    additionalProperties: false
    required: [kind, count]
    properties:
      kind: {enum: [full, sliding, latent, index, linear]}
      count: {$ref: "#/$defs/count"}
      heads: {$ref: "#/$defs/count", description: KV heads}
      width: {$ref: "#/$defs/count", description: "Numbers for a token in one head, key and value together"}
      window: {$ref: "#/$defs/count", description: Tokens}
      bytes: {$ref: "#/$defs/count", description: "For a token, whatever the cache's precision"}
      key_heads: {$ref: "#/$defs/count"}
      value_heads: {$ref: "#/$defs/count"}
      head_size: {$ref: "#/$defs/count"}
      kernel: {$ref: "#/$defs/count", description: The length of the convolution}
    allOf:
      - {if: {properties: {kind: {const: full}}}, then: {required: [heads, width]}}
      - {if: {properties: {kind: {const: sliding}}}, then: {required: [heads, width, window]}}
      - {if: {properties: {kind: {const: latent}}}, then: {required: [width]}}
      - {if: {properties: {kind: {const: index}}}, then: {required: [bytes]}}
      - {if: {properties: {kind: {const: linear}}}, then: {required: [key_heads, value_heads, head_size, kernel]}}
