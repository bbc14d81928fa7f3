<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/relievo/models">
    <file>dinov2-small.onnx</file>
    <file>dinov2-small-int8.onnx</file>
    <file>dpt-large.onnx</file>
    <file>gaze.f32</file>
    <file>head.onnx</file>
    <file>sam-attention.onnx</file>
    <file>sam-decoder.onnx</file>
    <file>sam-encoder.onnx</file>
    <file>sam-memory.onnx</file>
  </gresource>
</gresources>
