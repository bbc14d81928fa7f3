<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/relievo/Relievo">
    <file preprocess="xml-stripblanks">brush-bar.ui</file>
    <file preprocess="xml-stripblanks">candidate-strip.ui</file>
    <file preprocess="xml-stripblanks">inspector.ui</file>
    <file preprocess="xml-stripblanks">job-bar.ui</file>
    <file preprocess="xml-stripblanks">library-window.ui</file>
    <file preprocess="xml-stripblanks">models-window.ui</file>
    <file preprocess="xml-stripblanks">parameter-row.ui</file>
    <file preprocess="xml-stripblanks">scrubber.ui</file>
    <file preprocess="xml-stripblanks" alias="gtk/help-overlay.ui">shortcuts.ui</file>
    <file preprocess="xml-stripblanks">stage-list.ui</file>
    <file preprocess="xml-stripblanks">viewer.ui</file>
    <file preprocess="xml-stripblanks">window.ui</file>
    <file>style.css</file>
    <file>sample.jpg</file>
    <file alias="icons/scalable/apps/org.relievo.Relievo.svg">icons/org.relievo.Relievo.svg</file>
  </gresource>
</gresources>
