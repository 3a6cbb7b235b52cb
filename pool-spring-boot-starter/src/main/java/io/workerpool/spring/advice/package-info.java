/** Runs annotated methods on their pools. Not for applications to import. */
@NullMarked
package io.workerpool.spring.advice;

import org.jspecify.annotations.NullMarked;
