self-hosted-runner:
  labels: ["mi300x-*"]
