<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.offscope</groupId>
    <artifactId>offscope</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>trace-model</artifactId>
  <description>Events, log importers, the recording format, queries and export</description>

  <dependencies>
    <dependency>
      <groupId>org.offscope</groupId>
      <artifactId>image-parser</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>generate-protocol</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <sourceRoot>${protocol.classes}</sourceRoot>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>${maven.multiModuleProjectDirectory}/scripts/GenerateProtocol.java</argument>
                <argument>${protocol.classes}</argument>
                <argument>${protocol.headers}/recording.h</argument>
                <argument>org.offscope.trace.recording.RecordingProtocol</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
