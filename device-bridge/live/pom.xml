<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.offscope</groupId>
    <artifactId>device-bridge</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>device-bridge-live</artifactId>
  <description>A live program to events and commands: the C agent and its Java side</description>

  <properties>
    <!-- Most of these tests wait for a program. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.offscope</groupId>
      <artifactId>trace-model</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.offscope</groupId>
      <artifactId>device-bridge-virtual</artifactId>
      <version>${project.version}</version>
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
                <argument>${protocol.headers}/control.h</argument>
                <argument>org.offscope.live.ControlProtocol</argument>
                <argument>${protocol.headers}/driver.h</argument>
                <argument>org.offscope.live.virtual.DriverProtocol</argument>
                <argument>${protocol.headers}/attach.h</argument>
                <argument>org.offscope.live.attach.AttachProtocol</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Windows cannot run the script, and has no use for the agent. -->
      <id>agent</id>
      <activation>
        <os>
          <family>unix</family>
        </os>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>build-agent</id>
                <phase>compile</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${maven.multiModuleProjectDirectory}/scripts/build-agent</executable>
                  <arguments>
                    <argument>${project.build.directory}/native</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
