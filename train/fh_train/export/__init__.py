"""From a torch module, a run or a MaskablePPO model to a tier: one ONNX file that plays without Python of its own."""
