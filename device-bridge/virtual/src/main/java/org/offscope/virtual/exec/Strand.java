package org.offscope.virtual.exec;

import org.offscope.virtual.Place;
import org.offscope.virtual.ThreadStatus;

/** Lanes of a wave that stand at one instruction, while others run or while they wait. */
public final class Strand {
    final Frame frame;
    final int pc;
    long lanes;
    ThreadStatus status = ThreadStatus.RUNNING;

    /** The barrier's number, or the lanes that it is to meet. */
    long waitsFor;

    Meeting meeting = Meeting.NOTHING;

    /** Whether it lets the others go first for now. */
    boolean yielded;

    public Strand(Frame frame, int pc, long lanes) {
        this.frame = frame;
        this.pc = pc;
        this.lanes = lanes;
    }

    public Frame frame() {
        return frame;
    }

    public boolean has(int lane) {
        return (lanes >>> lane & 1) != 0;
    }

    public ThreadStatus status() {
        return status;
    }

    /** 0 unless it waits at one. */
    public int barrier() {
        return status == ThreadStatus.AT_BARRIER ? (int) waitsFor : 0;
    }

    /** The instruction that it waits at, or else the one that it runs next. */
    public int position() {
        return status == ThreadStatus.RUNNING ? pc : pc - 1;
    }

    /** The device runtime has no line information, so a place in it is given as the user's line that led there. */
    public Place nearestSourcePlace() {
        Place innermost = frame.code.placeAt(position());
        Place place = innermost;
        for (Frame callee = frame; callee.caller != null && place.source() == null; callee = callee.caller) {
            place = callee.caller.code.placeAt(callee.callSite());
        }
        return place.source() == null ? innermost : place;
    }

    /** As {@link #nearestSourcePlace}, but a line of a system header is given as the user's last line before it too. */
    public Place usersPlace() {
        int from = position();
        for (Frame call = frame; call != null; from = call.callSite(), call = call.caller) {
            Place place = call.code.usersPlaceAt(from);
            if (place != null) {
                return place;
            }
        }
        return nearestSourcePlace();
    }

    int rank() {
        return frame.code.ranks[pc];
    }

    void complete(long outcome) {
        meeting.complete(frame.registers, lanes, outcome);
        status = ThreadStatus.RUNNING;
    }

    Strand copy() {
        Strand copy = new Strand(frame, pc, lanes);
        copy.status = status;
        copy.waitsFor = waitsFor;
        copy.meeting = meeting;
        copy.yielded = yielded;
        return copy;
    }
}
