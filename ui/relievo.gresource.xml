<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/relievo/Relievo">
    <file preprocess="xml-stripblanks">canvas/compare-bar.ui</file>
    <file preprocess="xml-stripblanks">canvas/viewer.ui</file>
    <file preprocess="xml-stripblanks">dialogs/export-window.ui</file>
    <file preprocess="xml-stripblanks">dialogs/library-window.ui</file>
    <file preprocess="xml-stripblanks">dialogs/models-window.ui</file>
    <file preprocess="xml-stripblanks">dialogs/preferences-window.ui</file>
    <file preprocess="xml-stripblanks">batch/batch-window.ui</file>
    <file preprocess="xml-stripblanks">bench/bench-form.ui</file>
    <file preprocess="xml-stripblanks">bench/bench-model.ui</file>
    <file preprocess="xml-stripblanks">bench/bench-view.ui</file>
    <file preprocess="xml-stripblanks">bench/bench-window.ui</file>
    <file preprocess="xml-stripblanks">edits/brush-bar.ui</file>
    <file preprocess="xml-stripblanks">edits/edit-list.ui</file>
    <file preprocess="xml-stripblanks">edits/object-bar.ui</file>
    <file preprocess="xml-stripblanks">edits/object-form.ui</file>
    <file preprocess="xml-stripblanks">edits/stroke-form.ui</file>
    <file preprocess="xml-stripblanks">panels/candidate-strip.ui</file>
    <file preprocess="xml-stripblanks">panels/dock.ui</file>
    <file preprocess="xml-stripblanks">panels/panel.ui</file>
    <file preprocess="xml-stripblanks">timeline/timeline.ui</file>
    <file preprocess="xml-stripblanks">widgets/job-bar.ui</file>
    <file preprocess="xml-stripblanks">widgets/parameter-row.ui</file>
    <file preprocess="xml-stripblanks">window/inspector.ui</file>
    <file preprocess="xml-stripblanks">window/lesson-bar.ui</file>
    <file preprocess="xml-stripblanks">window/notice-bar.ui</file>
    <file preprocess="xml-stripblanks" alias="gtk/help-overlay.ui">window/shortcuts.ui</file>
    <file preprocess="xml-stripblanks">window/stage-list.ui</file>
    <file preprocess="xml-stripblanks">window/step-words.ui</file>
    <file preprocess="xml-stripblanks">window/method-chooser.ui</file>
    <file preprocess="xml-stripblanks">window/start-page.ui</file>
    <file preprocess="xml-stripblanks">window/basic-bar.ui</file>
    <file preprocess="xml-stripblanks">window/window.ui</file>
    <file>style.css</file>
    <file>sample.jpg</file>
    <file>lessons/1-motion.lesson</file>
    <file>lessons/2-defocus.lesson</file>
    <file>lessons/3-height.lesson</file>
    <file>lessons/3a-occlusion.lesson</file>
    <file>lessons/3b-size.lesson</file>
    <file>lessons/3c-perspective.lesson</file>
    <file>lessons/3d-texture.lesson</file>
    <file>lessons/3e-haze.lesson</file>
    <file>lessons/3f-shading.lesson</file>
    <file>lessons/3g-disparity.lesson</file>
    <file>lessons/3h-illusions.lesson</file>
    <file>lessons/4-reliability.lesson</file>
    <file>lessons/4a-conflict.lesson</file>
    <file>lessons/5-examples.lesson</file>
    <file>lessons/6-comfort.lesson</file>
    <file>lessons/photos/cat.jpg</file>
    <file>lessons/photos/rocket.jpg</file>
    <file>lessons/photos/temple.jpg</file>
    <file alias="icons/scalable/apps/org.relievo.Relievo.svg">icons/org.relievo.Relievo.svg</file>
  </gresource>
</gresources>
