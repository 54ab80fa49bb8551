<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.offscope</groupId>
    <artifactId>offscope</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>device-bridge</artifactId>
  <description>Running programs as sources of events</description>
  <packaging>pom</packaging>

  <modules>
    <module>virtual</module>
    <module>live</module>
  </modules>
</project>
