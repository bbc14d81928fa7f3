<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/relievo/Relievo">
    <file preprocess="xml-stripblanks">brush-bar.ui</file>
    <file preprocess="xml-stripblanks">candidate-strip.ui</file>
    <file preprocess="xml-stripblanks">compare-bar.ui</file>
    <file preprocess="xml-stripblanks">dock.ui</file>
    <file preprocess="xml-stripblanks">film-window.ui</file>
    <file preprocess="xml-stripblanks">inspector.ui</file>
    <file preprocess="xml-stripblanks">job-bar.ui</file>
    <file preprocess="xml-stripblanks">lesson-bar.ui</file>
    <file preprocess="xml-stripblanks">library-window.ui</file>
    <file preprocess="xml-stripblanks">models-window.ui</file>
    <file preprocess="xml-stripblanks">panel.ui</file>
    <file preprocess="xml-stripblanks">parameter-row.ui</file>
    <file preprocess="xml-stripblanks">queue-window.ui</file>
    <file preprocess="xml-stripblanks" alias="gtk/help-overlay.ui">shortcuts.ui</file>
    <file preprocess="xml-stripblanks">stage-list.ui</file>
    <file preprocess="xml-stripblanks">timeline.ui</file>
    <file preprocess="xml-stripblanks">viewer.ui</file>
    <file preprocess="xml-stripblanks">window.ui</file>
    <file>style.css</file>
    <file>sample.jpg</file>
    <file>lessons/1-motion.lesson</file>
    <file>lessons/2-defocus.lesson</file>
    <file>lessons/3-height.lesson</file>
    <file>lessons/4-reliability.lesson</file>
    <file>lessons/5-examples.lesson</file>
    <file>lessons/6-comfort.lesson</file>
    <file alias="icons/scalable/apps/org.relievo.Relievo.svg">icons/org.relievo.Relievo.svg</file>
  </gresource>
</gresources>
