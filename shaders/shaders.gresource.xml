<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/relievo/Relievo/shaders">
    <file>layer.vert</file>
    <file>layer.frag</file>
    <file>relief.vert</file>
    <file>relief.frag</file>
    <file>warp.vert</file>
    <file>warp.frag</file>
  </gresource>
</gresources>
