/** Carries the submitter's thread locals to its task. Not for applications to import. */
@NullMarked
package io.workerpool.spring.context;

import org.jspecify.annotations.NullMarked;
