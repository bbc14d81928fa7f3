<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <enum id="org.relievo.Relievo.Style">
    <value nick="system" value="0"/>
    <value nick="light" value="1"/>
    <value nick="dark" value="2"/>
  </enum>
  <schema id="org.relievo.Relievo" path="/org/relievo/Relievo/">
    <key name="style" enum="org.relievo.Relievo.Style">
      <default>'system'</default>
      <summary>Light or dark</summary>
    </key>
    <key name="default-width" type="i">
      <range min="0" max="32767"/>
      <default>1280</default>
      <summary>The window's width</summary>
    </key>
    <key name="default-height" type="i">
      <range min="0" max="32767"/>
      <default>800</default>
      <summary>The window's height</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximised</summary>
    </key>
    <key name="watching" type="s">
      <default>'wiggle'</default>
      <summary>How the result was last watched: “wiggle” or “stereo”</summary>
    </key>
    <key name="stereo-format" type="s">
      <default>''</default>
      <summary>The format that was last chosen for watching in stereo</summary>
    </key>
    <key name="export-audience" type="s">
      <default>''</default>
      <summary>What the last export was for, such as “headset”</summary>
    </key>
    <key name="export-swapped" type="b">
      <default>false</default>
      <summary>Whether its eyes were swapped</summary>
    </key>
    <key name="export-folder" type="s">
      <default>''</default>
      <summary>The address of the folder that it went to, unless that was its source's</summary>
    </key>
    <key name="bench" type="s">
      <default>''</default>
      <summary>The folders on which models were last scored</summary>
    </key>
  </schema>
</schemalist>
