package org.offscope.app.ui.timeline;

import java.util.List;
import java.util.Set;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.geometry.Orientation;
import javafx.scene.Group;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollBar;
import javafx.scene.image.ImageView;
import javafx.scene.layout.Region;
import javafx.scene.paint.Color;
import javafx.scene.shape.Rectangle;
import javafx.scene.text.Font;
import javafx.scene.text.FontWeight;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.clipping.ChartPictures;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Palette;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.help.Glossary;
import org.offscope.trace.Events;
import org.offscope.trace.timeline.Axis;
import org.offscope.trace.timeline.Category;
import org.offscope.trace.timeline.Row;
import org.offscope.trace.timeline.Timeline;
import org.offscope.trace.timeline.Timeline.Slice;
import org.offscope.trace.timeline.Viewport;

/** The ruler and the tracks, with the selection, the range and the hover card over them. */
final class TimelineChart extends Region {
    static final int RULER_HEIGHT = 22;

    private static final double FONT_SIZE = 11;
    private static final double HIT_PIXELS = 3;

    final ScrollBar verticalBar = new ScrollBar();

    private final TimelineViewModel model;
    private final ImageView picture = new ImageView();
    private final Captions captions = new Captions(Font.font(FONT_SIZE));
    private final Captions headings =
            new Captions(Font.font(Font.getDefault().getFamily(), FontWeight.BOLD, FONT_SIZE));
    private final Captions marks = new Captions(Font.font(FONT_SIZE));
    private final Region ruler = Controls.styled(new Region(), "ruler");
    private final Rectangle range = Controls.styled(new Rectangle(), "range");
    private final Rectangle cursor = Controls.styled(new Rectangle(), "cursor");
    private final Rectangle outline = Controls.styled(new Rectangle(), "outline");
    private final Label card = Controls.label("", "hover-card");
    private final Rectangle clip = new Rectangle();
    private final ReadOnlyObjectWrapper<Set<Category>> drawn = new ReadOnlyObjectWrapper<>(Set.of());
    private Surface surface = new Surface(1, 1);
    private Bands bands;
    private boolean stale = true;

    TimelineChart(TimelineViewModel model) {
        this.model = model;
        this.bands = new Bands(model.timeline().get());
        setId("timeline-chart");
        setMinSize(0, 0);
        setPrefSize(0, 0);
        setFocusTraversable(true);
        ChartPictures.mark(this, "Timeline");
        setAccessibleText("Timeline. W and S zoom, A and D pan, the arrow keys select.");
        setClip(clip);
        picture.setSmooth(false);
        Group tracks = new Group(picture, captions, headings, outline);
        tracks.setTranslateY(RULER_HEIGHT);
        getChildren().addAll(tracks, ruler, marks, range, cursor, card);
        getChildren().forEach(child -> {
            child.setManaged(false);
            child.setMouseTransparent(true);
        });
        setPickOnBounds(true);
        card.setVisible(false);
        verticalBar.setOrientation(Orientation.VERTICAL);
        verticalBar.setUnitIncrement(20);

        model.timeline().subscribe((_, timeline) -> {
            bands = new Bands(timeline);
            repaint();
        });
        model.camera.shown().subscribe((_, _) -> {
            hideCard();
            repaint();
        });
        model.lit().subscribe((_, _) -> repaint());
        model.range().subscribe((_, _) -> requestLayout());
        model.selected().subscribe(this::selectionMoved);
        verticalBar.valueProperty().subscribe((_, _) -> repaint());
        Theme.dark().subscribe((_, _) -> repaint());
    }

    /** The categories in view. */
    ReadOnlyObjectProperty<Set<Category>> drawn() {
        return drawn.getReadOnlyProperty();
    }

    Viewport viewport() {
        Stretch shown = model.camera.shown().get();
        return new Viewport(shown.from(), shown.to(), Math.max(1, (int) getWidth() - FramePainter.GUTTER));
    }

    /** The position under a point of the chart. */
    double positionAt(double x) {
        Viewport view = viewport();
        return view.positionOf(Math.clamp(x - FramePainter.GUTTER, 0.0, view.pixels()));
    }

    @Nullable
    Slice sliceAt(double x, double y) {
        if (!(bandAt(x, y) instanceof Band.Slices band)) {
            return null;
        }
        Viewport view = viewport();
        int index = band.row().nearest(positionAt(x), HIT_PIXELS * view.span() / view.pixels());
        return index == Events.NONE ? null : new Slice(band.track(), band.row(), index);
    }

    /** Whether there are more tracks than fit. */
    boolean overflows() {
        return bands.height() > tracksHeight();
    }

    void scrollBy(double pixels) {
        verticalBar.setValue(
                Math.clamp(verticalBar.getValue() + pixels, 0, Math.max(0, bands.height() - tracksHeight())));
    }

    /** Tells what is under a point, beside it. */
    void showCard(double x, double y) {
        String words = describe(x, y);
        card.setVisible(!words.isEmpty());
        card.setText(words);
        card.applyCss();
        card.resize(Math.min(getWidth(), card.prefWidth(-1)), card.prefHeight(-1));
        double left = Math.min(x + 14, getWidth() - card.getWidth());
        double below = y + 18;
        double top = below + card.getHeight() <= getHeight() ? below : Math.max(0, y - 10 - card.getHeight());
        card.relocate(Math.rint(left), Math.rint(top));
    }

    void hideCard() {
        card.setVisible(false);
    }

    private String describe(double x, double y) {
        Timeline timeline = model.timeline().get();
        if (bandAt(x, y) instanceof Band.Memory memory) {
            return TimelineText.memory(timeline, memory.curve(), positionAt(x), positionAt(x + 1));
        }
        if (x < FramePainter.GUTTER && bands.at(y - RULER_HEIGHT + scroll()) instanceof Band.Slices band) {
            return Glossary.explain(band.track().kind().title());
        }
        Slice slice = sliceAt(x, y);
        if (slice == null) {
            return "";
        }
        Row row = slice.row();
        int inColumn =
                row.firstFrom((long) Math.ceil(positionAt(x + 1))) - row.firstFrom((long) Math.ceil(positionAt(x)));
        return TimelineText.slice(timeline, slice, inColumn - 1);
    }

    private @Nullable Band bandAt(double x, double y) {
        return x < FramePainter.GUTTER || y < RULER_HEIGHT ? null : bands.at(y - RULER_HEIGHT + scroll());
    }

    private void selectionMoved(@Nullable Slice before, @Nullable Slice now) {
        if (now != null && (before == null || before.event() != now.event())) {
            reveal(now);
        }
        requestLayout();
    }

    private void reveal(Slice slice) {
        Band band = bands.of(slice.row());
        if (band != null && (band.top() < scroll() || band.bottom() > scroll() + tracksHeight())) {
            fitScrollBar();
            scrollBy(band.top() - scroll() - tracksHeight() / 3.0);
        }
    }

    private void repaint() {
        stale = true;
        requestLayout();
    }

    private int scroll() {
        return (int) verticalBar.getValue();
    }

    private int tracksHeight() {
        return Math.max(1, (int) getHeight() - RULER_HEIGHT);
    }

    /** Drawing waits for the layout pass, so that any number of changes cost one frame. */
    @Override
    protected void layoutChildren() {
        Viewport view = viewport();
        int width = FramePainter.GUTTER + view.pixels();
        if (width != surface.width || tracksHeight() != surface.height) {
            boolean first = picture.getImage() == null;
            surface = new Surface(width, tracksHeight());
            picture.setImage(surface.image);
            clip.setWidth(getWidth());
            clip.setHeight(getHeight());
            ruler.resize(getWidth(), RULER_HEIGHT);
            Slice selected = model.selected().get();
            if (first && selected != null) {
                reveal(selected);
            }
            stale = true;
        }
        if (stale) {
            fitScrollBar();
            stale = false;
            paint(view);
        }
        placeSelection(view);
        Stretch chosen = model.range().get();
        span(range, view, chosen, 0, getHeight());
    }

    private void fitScrollBar() {
        int hidden = Math.max(0, bands.height() - tracksHeight());
        verticalBar.setVisible(hidden > 0);
        verticalBar.setMax(Math.max(1, hidden));
        verticalBar.setVisibleAmount(hidden * Math.max(0.06, (double) tracksHeight() / Math.max(1, bands.height())));
        verticalBar.setBlockIncrement(tracksHeight());
        scrollBy(0);
    }

    private void paint(Viewport view) {
        Timeline timeline = model.timeline().get();
        List<Ruler.Tick> ticks = Ruler.ticks(timeline, view);
        Color muted = Palette.mutedText();
        marks.add(
                timeline.axis() == Axis.TIME ? "Time" : "Operation", 8, RULER_HEIGHT / 2.0, FramePainter.GUTTER, muted);
        for (Ruler.Tick tick : ticks) {
            if (view.pixels() - tick.pixel() > tick.label().length() * FONT_SIZE * 0.65 + 3) {
                marks.add(
                        tick.label(), FramePainter.GUTTER + tick.pixel() + 3, RULER_HEIGHT / 2.0, view.pixels(), muted);
            }
        }
        FramePainter painter = new FramePainter(
                surface, captions, headings, timeline, view, model.lit().get());
        drawn.set(painter.paint(bands.between(scroll(), scroll() + tracksHeight()), scroll(), ticks));
        List.of(marks, captions, headings).forEach(Captions::show);
    }

    private void placeSelection(Viewport view) {
        Slice slice = model.selected().get();
        Band band = slice == null ? null : bands.of(slice.row());
        if (slice == null || band == null) {
            outline.setVisible(false);
            cursor.setVisible(false);
            return;
        }
        double start = (double) slice.start();
        span(outline, view, new Stretch(start, (double) slice.end()), band.top() - scroll() + 1, band.height() - 2);
        span(cursor, view, new Stretch(start, start), 0, getHeight());
    }

    private static void span(Rectangle shape, Viewport view, @Nullable Stretch stretch, double top, double height) {
        shape.setVisible(stretch != null && stretch.to() >= view.from() && stretch.from() <= view.to());
        if (stretch != null) {
            double left = Math.floor(Math.max(0, view.pixelOf(stretch.from())));
            double right = Math.floor(Math.min(view.pixels(), view.pixelOf(stretch.to())));
            shape.setX(FramePainter.GUTTER + left);
            shape.setY(top);
            shape.setWidth(Math.max(1, right - left));
            shape.setHeight(height);
        }
    }
}
