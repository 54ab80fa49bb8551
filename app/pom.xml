<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.offscope</groupId>
    <artifactId>offscope</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>app</artifactId>
  <description>The command line and the window</description>

  <properties>
    <!-- Headless JavaFX makes an object for each pixel of a frame. Only the optimising compiler removes that, and it pays for nothing else here. -->
    <test.jvm>--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -Dglass.platform=Headless -Dprism.order=sw -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-DisplayVMOutput -XX:CompilerDirectivesFile=src/test/compiler-directives.json</test.jvm>
    <!-- A JVM has one FX thread, and most of these tests wait for it. -->
    <forkCount>3</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.offscope</groupId>
      <artifactId>resources</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.offscope</groupId>
      <artifactId>device-bridge-live</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-terminal</artifactId>
      <version>4.6.0</version>
      <exclusions>
        <!-- The terminal is reached through FFM. -->
        <exclusion>
          <groupId>org.jline</groupId>
          <artifactId>jline-native</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-reader</artifactId>
      <version>4.6.0</version>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-terminal-ffm</artifactId>
      <version>4.6.0</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.openjfx</groupId>
      <artifactId>javafx-controls</artifactId>
      <version>26.0.2</version>
    </dependency>
    <dependency>
      <groupId>org.fxmisc.richtext</groupId>
      <artifactId>richtextfx</artifactId>
      <version>0.11.7</version>
    </dependency>
    <dependency>
      <groupId>io.github.mkpaz</groupId>
      <artifactId>atlantafx-base</artifactId>
      <version>2.1.0</version>
    </dependency>
    <dependency>
      <groupId>org.kordamp.ikonli</groupId>
      <artifactId>ikonli-javafx</artifactId>
      <version>12.4.0</version>
    </dependency>
    <dependency>
      <groupId>org.kordamp.ikonli</groupId>
      <artifactId>ikonli-feather-pack</artifactId>
      <version>12.4.0</version>
    </dependency>
    <dependency>
      <groupId>org.testfx</groupId>
      <artifactId>testfx-junit5</artifactId>
      <version>4.0.18</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.hamcrest</groupId>
      <artifactId>hamcrest</artifactId>
      <version>3.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- Programs written against the released API must still compile and run. -->
        <groupId>com.github.siom79.japicmp</groupId>
        <artifactId>japicmp-maven-plugin</artifactId>
        <version>0.27.0</version>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>cmp</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <oldVersions>
            <file implementation="japicmp.maven.ConfigurationFile"><path>${maven.multiModuleProjectDirectory}/fixtures/api/released.jar</path></file>
          </oldVersions>
          <newVersions>
            <file implementation="japicmp.maven.ConfigurationFile"><path>${maven.multiModuleProjectDirectory}/image-parser/target/image-parser-${project.version}.jar</path></file>
            <file implementation="japicmp.maven.ConfigurationFile"><path>${maven.multiModuleProjectDirectory}/trace-model/target/trace-model-${project.version}.jar</path></file>
            <file implementation="japicmp.maven.ConfigurationFile"><path>${maven.multiModuleProjectDirectory}/device-bridge/virtual/target/device-bridge-virtual-${project.version}.jar</path></file>
            <file implementation="japicmp.maven.ConfigurationFile"><path>${maven.multiModuleProjectDirectory}/device-bridge/live/target/device-bridge-live-${project.version}.jar</path></file>
            <file implementation="japicmp.maven.ConfigurationFile"><path>${maven.multiModuleProjectDirectory}/app/target/app-${project.version}.jar</path></file>
          </newVersions>
          <parameter>
            <onlyModified>true</onlyModified>
            <excludes>
              <!-- No program could name these, as Detector was not public, nor implement the sealed Command. -->
              <exclude>org.offscope.trace.findings.Detector$*</exclude>
              <exclude>org.offscope.live.console.Command#run(org.offscope.live.DebugTarget)</exclude>
            </excludes>
            <ignoreMissingClasses>true</ignoreMissingClasses>
            <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
            <breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
          </parameter>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <!-- scripts/build assembles the runnable copy from this list. -->
            <id>list-runtime-jars</id>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/runtime-classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
