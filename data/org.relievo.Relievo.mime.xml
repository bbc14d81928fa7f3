<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-relievo-project">
    <comment>Relievo project</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.relievo"/>
  </mime-type>
  <mime-type type="application/x-relievo-lesson">
    <comment>Relievo lesson</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.lesson"/>
  </mime-type>
</mime-info>
