<?xml version="1.0" encoding="UTF-8"?>
<!-- The parent of a project of jobs. It has no parent itself, so that none of Annoop's own build reaches that project. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.annoop</groupId>
  <artifactId>annoop-job-parent</artifactId>
  <version>0.4.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Annoop job parent</name>
  <description>Compiles, tests, packages and runs Annoop jobs.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <properties>
    <!-- A project may set these two. Java must be no newer than the cluster's; 8 works. -->
    <hadoop.version>3.5.0</hadoop.version>
    <maven.compiler.release>17</maven.compiler.release>

    <annoop.version>0.4.0-SNAPSHOT</annoop.version>
    <!-- For the JVM of a local run. -->
    <job.jvm/>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
  </properties>

  <dependencyManagement>
    <dependencies>
      <!-- hadoop-client by itself resolves parts of two versions. -->
      <dependency>
        <groupId>com.fasterxml.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>2.18.6</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>dev.annoop</groupId>
        <artifactId>annoop-avro</artifactId>
        <version>${annoop.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.annoop</groupId>
        <artifactId>annoop-parquet</artifactId>
        <version>${annoop.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.annoop</groupId>
        <artifactId>annoop-orc</artifactId>
        <version>${annoop.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.annoop</groupId>
        <artifactId>annoop-iceberg</artifactId>
        <version>${annoop.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.annoop</groupId>
      <artifactId>annoop-runtime</artifactId>
      <version>${annoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client</artifactId>
      <version>${hadoop.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- A Hadoop installation has this binding; not every hadoop-client does. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-reload4j</artifactId>
      <version>1.7.36</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.annoop</groupId>
      <artifactId>annoop-testing</artifactId>
      <version>${annoop.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.4</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
          <configuration>
            <annotationProcessorPaths>
              <path>
                <groupId>dev.annoop</groupId>
                <artifactId>annoop-processor</artifactId>
                <version>${annoop.version}</version>
              </path>
            </annotationProcessorPaths>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
          <configuration>
            <systemPropertyVariables>
              <log4j.configuration>dev/annoop/runtime/local/log4j.properties</log4j.configuration>
            </systemPropertyVariables>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <!-- Only so that spotless:apply runs in all of Annoop's own modules. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.5.1</version>
        <inherited>false</inherited>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Not for this POM itself, nor for a project that only gathers modules. -->
    <profile>
      <id>annoop-app-jar</id>
      <activation>
        <file>
          <exists>src/main/java</exists>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-shade-plugin</artifactId>
            <version>3.6.1</version>
            <executions>
              <execution>
                <goals>
                  <goal>shade</goal>
                </goals>
                <configuration>
                  <outputFile>${project.build.directory}/app.jar</outputFile>
                  <createDependencyReducedPom>false</createDependencyReducedPom>
                  <filters>
                    <filter>
                      <artifact>*:*</artifact>
                      <excludes>
                        <exclude>META-INF/MANIFEST.MF</exclude>
                        <exclude>META-INF/DEPENDENCIES</exclude>
                        <!-- A library's signature does not hold for the merged jar. -->
                        <exclude>META-INF/*.SF</exclude>
                        <exclude>META-INF/*.DSA</exclude>
                        <exclude>META-INF/*.RSA</exclude>
                        <exclude>META-INF/*.EC</exclude>
                        <exclude>**/module-info.class</exclude>
                      </excludes>
                    </filter>
                    <!-- parquet-column has the same classes. -->
                    <filter>
                      <artifact>org.apache.parquet:parquet-hadoop</artifact>
                      <excludes>
                        <exclude>shaded/parquet/it/unimi/**</exclude>
                      </excludes>
                    </filter>
                  </filters>
                  <transformers>
                    <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                    <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                      <mainClass>dev.annoop.runtime.Jobs</mainClass>
                    </transformer>
                    <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                      <resource>META-INF/LICENSE</resource>
                    </transformer>
                    <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                      <resource>META-INF/LICENSE.txt</resource>
                    </transformer>
                    <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                      <resource>META-INF/NOTICE</resource>
                    </transformer>
                    <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                      <resource>META-INF/NOTICE.txt</resource>
                    </transformer>
                    <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                      <resource>META-INF/FastDoubleParser-LICENSE</resource>
                    </transformer>
                    <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                      <resource>META-INF/FastDoubleParser-ThirdParty-LICENSE</resource>
                    </transformer>
                    <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                      <resource>META-INF/Schubfach-LICENSE</resource>
                    </transformer>
                  </transformers>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- mvn -q -Djob='JOB INPUT OUTPUT' compiles the jobs and runs one on Hadoop's local runner. -->
    <profile>
      <id>annoop-run</id>
      <activation>
        <property>
          <name>job</name>
        </property>
      </activation>
      <build>
        <defaultGoal>compile exec:java@job</defaultGoal>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.6.2</version>
            <executions>
              <execution>
                <id>job</id>
                <configuration>
                  <mainClass>dev.annoop.runtime.internal.cli.MavenRun</mainClass>
                  <!-- To this plugin, that is all but the tests' libraries. -->
                  <classpathScope>provided</classpathScope>
                  <commandlineArgs>-Dlog4j.configuration=dev/annoop/runtime/local/log4j.properties ${job.jvm} dev.annoop.runtime.Jobs ${job}</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
