interface Deprecation {
  readonly name: string
  /** What the text after the name must look like, where the name alone also belongs to something current. */
  readonly followedBy?: RegExp
  /** Written as `.name`. */
  readonly member?: true
  readonly use: string
  /** The first iOS that has the replacement. */
  readonly from: number
  /** Only its name is out of date, and the compiler does not warn: worth a word in a paste, and noise in a project. */
  readonly renamed?: true
}

const CALL = /^\s*\(/
const modifier = (name: string, from: number, use: string, followedBy = CALL): Deprecation => ({
  name,
  from,
  member: true,
  followedBy,
  use,
})
const renamed = (...entry: Parameters<typeof modifier>): Deprecation => ({ ...modifier(...entry), renamed: true })

export const DEPRECATIONS: readonly Deprecation[] = [
  { name: 'NavigationView', from: 16, use: '`NavigationStack` or `NavigationSplitView`' },
  {
    name: 'NavigationLink',
    from: 16,
    followedBy: /^\((?:[^{}]|\{[^{}]*\})*?\b(isActive|selection):/,
    use: '`NavigationLink(value:)` with `navigationDestination`',
  },
  { name: 'ActionSheet', from: 15, use: '`confirmationDialog`' },
  { name: 'Alert', from: 15, followedBy: /^\(\s*title:\s*Text/, use: '`alert(_:isPresented:actions:)`' },
  { name: 'MagnificationGesture', from: 17, use: '`MagnifyGesture`' },
  { name: 'RotationGesture', from: 17, use: '`RotateGesture`' },
  { name: 'AnimatableModifier', from: 15, use: '`Animatable` with `ViewModifier`' },
  { name: 'Map', from: 17, followedBy: /^\(\s*(coordinateRegion|mapRect):/, use: '`Map(position:)`' },
  { name: 'MapMarker', from: 17, use: '`Marker`' },
  { name: 'MapPin', from: 17, use: '`Marker`' },
  { name: 'MapAnnotation', from: 17, followedBy: /^\(\s*coordinate:/, use: '`Annotation`' },
  {
    name: 'UIScreen',
    from: 13,
    followedBy: /^\.main\b/,
    use: "the window scene's screen, or the size of the view's container",
  },
  {
    name: 'UIApplication',
    from: 13,
    followedBy: /^\.shared\.(keyWindow|windows|statusBarFrame|statusBarOrientation)\b/,
    use: "the view's `UIWindowScene`",
  },
  { name: 'UIWebView', from: 8, use: '`WKWebView`' },
  { name: 'UIAlertView', from: 8, use: '`UIAlertController`' },
  { name: 'UIActionSheet', from: 8, use: '`UIAlertController`' },
  { name: 'UIMenuController', from: 16, use: '`UIEditMenuInteraction`' },
  { name: 'UILocalNotification', from: 10, use: '`UNNotificationRequest`' },
  { name: 'SKStoreReviewController', from: 16, use: '`AppStore.requestReview(in:)`' },
  { name: 'SKPaymentQueue', from: 15, use: "StoreKit's `Product.purchase` and `Transaction`" },
  { name: 'traitCollectionDidChange', from: 17, followedBy: /^\(_ /, use: '`registerForTraitChanges`' },
  renamed('foregroundColor', 15, '`foregroundStyle`'),
  renamed('accentColor', 16, '`tint`'),
  renamed('cornerRadius', 15, '`clipShape(.rect(cornerRadius:))`'),
  renamed('edgesIgnoringSafeArea', 14, '`ignoresSafeArea`'),
  renamed('navigationBarTitle', 14, '`navigationTitle`'),
  modifier('navigationBarItems', 14, '`toolbar`'),
  modifier('navigationBarHidden', 16, '`toolbar(.hidden, for: .navigationBar)`'),
  modifier('navigationViewStyle', 16, '`NavigationStack` or `NavigationSplitView`'),
  modifier('actionSheet', 15, '`confirmationDialog`'),
  renamed('autocapitalization', 15, '`textInputAutocapitalization`'),
  renamed('disableAutocorrection', 13, '`autocorrectionDisabled`'),
  renamed('statusBar', 13, '`statusBarHidden`', /^\(hidden:/),
  renamed('accessibility', 14, '`accessibilityLabel` and its siblings', /^\((label|hint|value|hidden|identifier):/),
  modifier('animation', 13, '`animation(_:value:)`', /^\(\.(default|linear|spring|ease\w+)(\([^()]*\))?\)(?!\))/),
  modifier(
    'onChange',
    17,
    '`onChange(of:)` with a closure of two parameters or none',
    /^\(of:[^{}]*?(\bperform:|\)\s*\{\s*(\[[^\]]*\]\s*)?\(?\w+\)?\s+in\b)/,
  ),
  modifier('presentationMode', 15, 'the `dismiss` environment value', /^\)/),
  modifier('applicationIconBadgeNumber', 16, '`UNUserNotificationCenter.setBadgeCount`', /^/),
  modifier(
    'requestAccess',
    17,
    '`requestFullAccessToEvents` or `requestFullAccessToReminders`',
    /^\(to:\s*\.(event|reminder)\b/,
  ),
]

export const IOS_26_NAMES: ReadonlySet<string> = new Set(
  `glassEffect glassEffectID glassEffectUnion glassEffectTransition GlassEffectContainer GlassButtonStyle
  GlassProminentButtonStyle glassProminent backgroundExtensionEffect scrollEdgeEffectStyle scrollEdgeEffectHidden
  tabBarMinimizeBehavior tabViewBottomAccessory tabViewBottomAccessoryPlacement searchToolbarBehavior ToolbarSpacer
  DefaultToolbarItem sharedBackgroundVisibility safeAreaBar navigationSubtitle ConcentricRectangle buttonSizing
  sectionIndexLabel listSectionIndexVisibility listSectionMargins labelReservedIconWidth labelIconToTitleSpacing
  symbolColorRenderingMode symbolVariableValueMode AttributedTextSelection Chart3D SurfacePlot UIGlassEffect
  UIGlassContainerEffect UIBackgroundExtensionView UITabAccessory UICornerConfiguration prominentGlass
  LanguageModelSession SystemLanguageModel Generable SpeechAnalyzer SpeechTranscriber BGContinuedProcessingTask
  BGContinuedProcessingTaskRequest RecognizeDocumentsRequest`.split(/\s+/),
)
