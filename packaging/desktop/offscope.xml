<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-offscope-recording">
    <comment>Offscope recording</comment>
    <icon name="offscope"/>
    <glob pattern="*.offscope"/>
    <magic>
      <match type="string" offset="0" value="\x89OFFSCP\n"/>
    </magic>
  </mime-type>
</mime-info>
