<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <!-- A parent's version cannot be a property, so .ci/ship writes it into its copy of this file. -->
    <version>BOOT_VERSION</version>
    <relativePath/>
  </parent>

  <groupId>consumer</groupId>
  <artifactId>applications</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <properties>
    <boot.version>BOOT_VERSION</boot.version>
  </properties>

  <modules>
    <module>bare</module>
    <module>everything</module>
  </modules>

  <dependencies>
    <dependency>
      <groupId>io.workerpool</groupId>
      <artifactId>pool-spring-boot-starter</artifactId>
      <version>${pool.version}</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>application</finalName>
    <plugins>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
