<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/relievo/models">
    <file>dinov2-small.onnx</file>
    <file>head.onnx</file>
  </gresource>
</gresources>
