/** Small tools that several packages share. Not for applications to import. */
@NullMarked
package io.workerpool.spring.support;

import org.jspecify.annotations.NullMarked;
