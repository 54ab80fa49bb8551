/** Internal, shared with other modules: the machine code of AMD's GCN and CDNA processors, which is gfx9 and its forerunner. */
@NullMarked
package org.offscope.image.gfx9;

import org.jspecify.annotations.NullMarked;
