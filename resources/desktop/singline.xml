<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-singline">
    <comment>Singline project</comment>
    <sub-class-of type="application/json"/>
    <icon name="singline"/>
    <glob pattern="*.singline"/>
  </mime-type>
</mime-info>
