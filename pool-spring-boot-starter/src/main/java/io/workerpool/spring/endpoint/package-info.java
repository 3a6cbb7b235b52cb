/** The actuator endpoint {@code pools} and its live page. Not for applications to import. */
@NullMarked
package io.workerpool.spring.endpoint;

import org.jspecify.annotations.NullMarked;
