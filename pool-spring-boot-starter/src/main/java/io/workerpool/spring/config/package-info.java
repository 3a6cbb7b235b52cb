/** Reads the settings and makes the beans. Not for applications to import. */
@NullMarked
package io.workerpool.spring.config;

import org.jspecify.annotations.NullMarked;
