pool:
  instances:
    demo:
      capacity: 3
      queue-capacity: 10
      stuck-after: 10s
    thumbnails:
      capacity: 2
      queue-capacity: 20
      submit-timeout: 0 # a full pool answers 503 at once
    notices:
      capacity: 4
      queue-capacity: 100
      retry: # a durable call would otherwise have 10 attempts over some hours
        attempts: 3
        delay: 500ms
    archive:
      capacity: 2
      queue-capacity: 100
      retry:
        delay: 500ms # doubles after each failed attempt

sample:
  archive: target/thumbnails
  database: target/database

server:
  address: 127.0.0.1
  tomcat:
    max-swallow-size: 100MB # so that the sender of too large a file gets to read the 413

spring:
  sql:
    init:
      mode: always # runs schema.sql; the starter creates its own table
  mvc:
    problemdetails:
      enabled: true
  servlet:
    multipart:
      max-file-size: 10MB
      max-request-size: 11MB

management:
  endpoints:
    web:
      exposure:
        include: health, metrics, pools # to resize, pause and retry too, set management.endpoint.pools.access=unrestricted
