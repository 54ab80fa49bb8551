<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.offscope</groupId>
    <artifactId>offscope</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>resources</artifactId>
  <description>Themes, icons and the bundled demo</description>
</project>
