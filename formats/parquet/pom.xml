<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.annoop</groupId>
    <artifactId>annoop-parent</artifactId>
    <version>0.4.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>annoop-parquet</artifactId>
  <name>Annoop Parquet rows</name>
  <description>Lets Annoop jobs read and write rows as Parquet files.</description>

  <properties>
    <module.name>dev.annoop.parquet</module.name>
    <!-- Nothing here is for users to call, but Maven Central asks every jar for Javadoc. -->
    <javadoc.excluded/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.annoop</groupId>
      <artifactId>annoop-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Optional, because this jar holds its own relocated copies. Parquet needs Java 11. Hadoop
         brings Snappy, and the runtime a smaller zstd. -->
    <dependency>
      <groupId>org.apache.parquet</groupId>
      <artifactId>parquet-hadoop</artifactId>
      <version>${parquet-hadoop.version}</version>
      <optional>true</optional>
      <exclusions>
        <exclusion>
          <groupId>com.github.luben</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.xerial.snappy</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.brotli</groupId>
      <artifactId>dec</artifactId>
      <version>${brotli.version}</version>
      <optional>true</optional>
    </dependency>
    <!-- Parquet logs each value where log4j is at DEBUG, as it is without a configuration. The
         relocated copy logs nothing. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>1.7.36</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.lz4</groupId>
      <artifactId>lz4-java</artifactId>
      <version>${lz4-java.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.annoop</groupId>
      <artifactId>annoop-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.annoop</groupId>
      <artifactId>annoop-processor</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>dev.annoop</groupId>
                  <artifactId>annoop-processor</artifactId>
                  <version>${project.version}</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- A cluster's own Parquet would win over the job's. It finds many of its classes by name,
             so the jar is not minimised. -->
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <artifactSet>
                <excludes>
                  <exclude>dev.annoop:annoop-runtime</exclude>
                  <exclude>dev.annoop:annoop-annotations</exclude>
                  <exclude>info.picocli:*</exclude>
                  <exclude>com.github.luben:*</exclude>
                  <exclude>javax.annotation:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/services/com.*</exclude>
                    <exclude>META-INF/services/org.*</exclude>
                    <exclude>META-INF/services/shaded.*</exclude>
                    <exclude>META-INF/versions/**</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>org.slf4j:*</artifact>
                  <includes>
                    <include>org/slf4j/Logger.class</include>
                    <include>org/slf4j/Marker.class</include>
                    <include>org/slf4j/helpers/MarkerIgnoringBase.class</include>
                    <include>org/slf4j/helpers/NamedLoggerBase.class</include>
                    <include>org/slf4j/helpers/NOPLogger.class</include>
                  </includes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>org.apache.parquet</pattern>
                  <shadedPattern>dev.annoop.runtime.internal.parquet.shaded.parquet</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>shaded.parquet</pattern>
                  <shadedPattern>dev.annoop.runtime.internal.parquet.shaded.inner</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.airlift.compress</pattern>
                  <shadedPattern>dev.annoop.runtime.internal.parquet.shaded.airlift</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.brotli</pattern>
                  <shadedPattern>dev.annoop.runtime.internal.parquet.shaded.brotli</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.locationtech.jts</pattern>
                  <shadedPattern>dev.annoop.runtime.internal.parquet.shaded.jts</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons.pool</pattern>
                  <shadedPattern>dev.annoop.runtime.internal.parquet.shaded.pool</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.slf4j.LoggerFactory</pattern>
                  <shadedPattern>dev.annoop.runtime.internal.parquet.SilentLoggers</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.slf4j</pattern>
                  <shadedPattern>dev.annoop.runtime.internal.parquet.shaded.slf4j</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheLicenseResourceTransformer"/>
                <!-- In place of the libraries' copies of the same licence, which the line above drops. -->
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>META-INF/LICENSE</resource>
                  <file>${project.basedir}/../../LICENSE</file>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer"/>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
