package org.offscope.trace.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Text;
import org.offscope.trace.TraceBuilder;

class ProgramOutputTest {
    private static final class Growing implements Text {
        String text = "";

        @Override
        public String name() {
            return "stdout";
        }

        @Override
        public Origin origin() {
            return Origin.STANDARD_OUTPUT;
        }

        @Override
        public MemorySegment bytes() {
            return MemorySegment.ofArray(text.getBytes(UTF_8));
        }
    }

    @Test
    void eachLineIsOneEvent() {
        TraceBuilder builder = new TraceBuilder();
        Growing stream = new Growing();
        ProgramOutput output = new ProgramOutput(builder, stream, builder.addText(stream), 0);
        stream.text = "CUDA device 0 info: Launching kernel k with 2 blocks and 32 threads in SPMD mode\nK.cpp:7: Thr";
        output.readMore(Events.NONE);
        assertThat(builder.size()).isEqualTo(1);
        stream.text += "ead 0 Entering f()\nk.c:1: g: Assertion `x' failed.\nomptarget fatal error 1: failure\nbye";
        output.finish(Events.NONE);
        builder.publish();

        assertThat(Logs.kinds(builder.trace()))
                .containsExactly(
                        EventKind.OUTPUT, EventKind.CALL, EventKind.ASSERTION, EventKind.ERROR, EventKind.OUTPUT);
    }
}
