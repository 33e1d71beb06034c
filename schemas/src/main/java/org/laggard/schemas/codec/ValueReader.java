package org.laggard.schemas.codec;

import java.io.IOException;
import org.apache.avro.io.Decoder;

/** Reads one record, table or row, whose schema it already knows. */
interface ValueReader<T> {
  T read(Decoder in) throws IOException;
}
