<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.offscope</groupId>
    <artifactId>device-bridge</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>device-bridge-virtual</artifactId>
  <description>The virtual device: runs PTX on the CPU, pausable</description>

  <dependencies>
    <dependency>
      <groupId>org.offscope</groupId>
      <artifactId>image-parser</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
