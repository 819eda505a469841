<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.annoop</groupId>
    <artifactId>annoop-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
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
    <!-- Needs Java 11. Hadoop brings Snappy and logging, and the runtime a smaller zstd. -->
    <dependency>
      <groupId>org.apache.parquet</groupId>
      <artifactId>parquet-hadoop</artifactId>
      <version>1.18.2</version>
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
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
