/** What the Spring Boot starter needs of a pool. Not for applications: it may change in any release. */
@NullMarked
package io.workerpool.spi;

import org.jspecify.annotations.NullMarked;
